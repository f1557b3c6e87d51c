import { elements } from '../../salesforce/metadata/xml.ts';
import { mapTexts } from './references.ts';
import type { CaseResult } from './run-cases.ts';

const NOT_RUN = 'It has a message, and there is no model and no recording.';

/** XML has no way to write these, not even escaped. */
const UNWRITABLE = /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

/** A suite for each file. A recording that is out of date is a failure, and a case that was not run is skipped. */
export function junitXml(results: CaseResult[]): string {
  const testsuite = [...new Set(results.map(({ file }) => file))].map((file) => {
    const inFile = results.filter((result) => result.file === file);
    return { '@_name': file, ...totals(inFile), testcase: inFile.map(testcase) };
  });
  const document = { testsuites: { '@_name': 'reins', ...totals(results), testsuite } };
  const writable = mapTexts(document, (text) => text.replace(UNWRITABLE, '\ufffd'));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${elements(writable)}`;
}

function totals(results: CaseResult[]): object {
  const count = (...statuses: string[]): number => results.filter(({ status }) => statuses.includes(status)).length;
  return {
    '@_tests': results.length,
    '@_failures': count('failed', 'out-of-date'),
    '@_errors': 0,
    '@_skipped': count('not-run'),
    '@_time': results.reduce((sum, { ms }) => sum + ms, 0) / 1000,
  };
}

function testcase({ name, file, line, status, failures, ms }: CaseResult): object {
  const about = { '@_name': name, '@_classname': file, '@_file': file, '@_line': line, '@_time': ms / 1000 };
  if (status === 'passed') return about;
  if (status === 'not-run') return { ...about, skipped: { '@_message': NOT_RUN } };
  const text = failures.map((failure) => `${failure.file}:${failure.line}: ${failure.message}`).join('\n');
  return { ...about, failure: { '@_type': status, '@_message': failures[0]?.message.split('\n')[0], '#text': text } };
}
