import { z } from 'zod';
import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import { isTestCase } from '../../definitions/apply.ts';
import { checkShape } from '../../definitions/check-shape.ts';
import {
  countErrors,
  describeFinding,
  type Finding,
  inFileOrder,
  type Path,
  type Place,
  type Remark,
  toFinding,
} from '../../definitions/findings.ts';
import { readYaml, type Source } from '../../definitions/read-yaml.ts';
import { type Case, caseSchema, RECORD_SOURCES, STEPS } from './case.ts';
import { GIVEN_NAMES, mapTexts, namesIn } from './references.ts';

export interface PlacedCase extends Case {
  locate(path: Path): Place;
}

const MOST_LISTED = 100;

/** Steps and records are checked apart, each against the one form that its key marks. */
const outline = caseSchema.extend({
  records: z.record(z.string(), z.unknown()).optional(),
  steps: z.array(z.unknown()).min(1).max(200),
});

/** The cases among these documents, of which the others are definitions. It throws with every mistake in them. */
export function readCases(sources: readonly Source[]): PlacedCase[] {
  const { submissions, errors } = readYaml(sources);
  const cases: PlacedCase[] = [];
  const seen = new Set<string>();
  for (const { value, locate = nowhere } of submissions.filter((each) => isTestCase(each.value))) {
    const keys = value as Record<string, unknown>;
    const remarks = checkForm(keys);
    if (remarks.length === 0) {
      const read = caseSchema.parse(keys);
      remarks.push(...checkMeaning(read));
      if (seen.size === seen.add(`${locate([]).file}\n${read.case}`).size) {
        remarks.push({ path: ['case'], message: 'An earlier case in this file has that name.', fix: 'Rename one.' });
      }
      cases.push({ ...read, locate });
    }
    errors.push(...remarks.map((remark) => toFinding(remark, undefined, locate(remark.path, remark.word))));
  }
  if (errors.length > 0) throw invalidCases(errors);
  return cases;
}

function nowhere(_path: Path, _word?: string): Place {
  return { file: '', line: 1 };
}

function checkForm(keys: Record<string, unknown>): Remark[] {
  const remarks = checkShape(outline, keys);
  const { records, steps } = keys;
  for (const [name, source] of Object.entries(records instanceof Object ? records : {})) {
    remarks.push(...checkMarked(RECORD_SOURCES, source, ['records', name]));
    if (/^[a-z]\w*$/.test(name) && !GIVEN_NAMES.includes(name)) continue;
    const fix = `Start it with a small letter, use letters, digits and _, and avoid ${GIVEN_NAMES.join(', ')}.`;
    remarks.push({ path: ['records', name], message: `"${name}" cannot name a record.`, fix });
  }
  if (Array.isArray(steps)) remarks.push(...steps.flatMap((step, at) => checkMarked(STEPS, step, ['steps', at])));
  return remarks;
}

function checkMarked(forms: Record<string, z.ZodType>, value: unknown, path: Path): Remark[] {
  const marks = Object.keys(forms);
  const keys = value instanceof Object ? Object.keys(value) : [];
  const [form, other] = keys.flatMap((key) => (marks.includes(key) && forms[key]) || []);
  if (form && !other) {
    return checkShape(form, value as object).map((remark) => ({ ...remark, path: [...path, ...remark.path] }));
  }
  const fix = other ? 'Give each its own entry.' : suggest(keys[0] ?? '-', marks, `Start it with "${marks[0]}: ...".`);
  return [{ path, message: `This needs exactly one of the keys ${marks.join(', ')}.`, fix }];
}

function checkMeaning({ records, context, steps, channel }: Case): Remark[] {
  const remarks: Remark[] = [];
  const known = [...GIVEN_NAMES];
  const checkNames = (text: string, path: Path): void => {
    for (const name of namesIn(text).filter((each) => !known.includes(each))) {
      const fix = suggest(name, known, 'Name it under "records", before its first use. For a dollar sign, write $$.');
      remarks.push({ path, word: name, message: `$${name} stands for nothing.`, fix });
    }
  };
  for (const [name, source] of Object.entries(records)) {
    mapTexts(source, checkNames, ['records', name]);
    known.push(name);
  }
  mapTexts({ context, steps }, checkNames);
  if (!steps.some(({ expect }) => asserts(expect))) {
    remarks.push({ path: ['steps'], message: 'This case asserts nothing.', fix: 'Give a step an "expect".' });
  }
  steps.forEach((step, at) => {
    if (step.expect === undefined || asserts(step.expect)) return;
    remarks.push({ path: ['steps', at, 'expect'], message: '"expect" is empty.', fix: 'Fill it in, or remove it.' });
  });
  if (channel !== 'chat' && steps.some((step) => 'message' in step)) {
    remarks.push({ path: ['channel'], message: 'A message goes by the chat channel.', fix: 'Remove "channel".' });
  }
  return remarks;
}

function asserts(expectation: unknown): boolean {
  if (expectation instanceof Object && !Array.isArray(expectation)) return Object.values(expectation).some(asserts);
  return expectation !== undefined;
}

function invalidCases(errors: Finding[]): ReinsError {
  const lines = inFileOrder(errors).slice(0, MOST_LISTED).map(describeFinding);
  const message = `The cases have ${countErrors(errors)}, so none was run.\n${lines.join('\n')}`;
  return new ReinsError('input', 'invalid_cases', message);
}
