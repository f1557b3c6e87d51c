import { addSpend, NO_SPEND, type Spend } from '../app/cases/case-model.ts';
import type { CaseResult } from '../app/cases/run-cases.ts';
import { lines, styled, type Text } from './text.ts';

const MARKS: Record<CaseResult['status'], Text> = {
  passed: styled('green', '✓'),
  failed: styled('red', '✗'),
  'out-of-date': styled('red', '✗'),
  'not-run': styled('yellow', '-'),
};

interface Totals extends Spend {
  passed: number;
  failed: number;
  outOfDate: number;
  notRun: number;
}

export function totalsOf(results: CaseResult[]): Totals {
  const count = (status: CaseResult['status']): number => results.filter((each) => each.status === status).length;
  return {
    passed: count('passed'),
    failed: count('failed'),
    outOfDate: count('out-of-date'),
    notRun: count('not-run'),
    ...results.reduce(addSpend, NO_SPEND),
  };
}

export function resultText(result: CaseResult): Text {
  const { status, name, failures } = result;
  const details = failures.map(({ file, line, message }) => [
    styled('dim', `      ${file}:${line}: `),
    message.replaceAll('\n', '\n        '),
  ]);
  return lines([['  ', MARKS[status], ' ', name, styled('dim', remark(result))], ...details]);
}

function remark(result: CaseResult): string {
  const { status, answeredBy, model, passes, runs, recorded } = result;
  if (status === 'not-run') return '  (not run)';
  if (answeredBy === 'recording') return `  (recording of ${model})`;
  if (!answeredBy) return '';
  return `  (${passes} of ${runs} runs passed on ${model}, ${spendText(result)}${recorded ? ', recorded' : ''})`;
}

export function totalsText(totals: Totals, ms: number): Text {
  const { passed, failed, outOfDate, notRun, inputTokens } = totals;
  const others = Object.entries({ failed, 'out of date': outOfDate, 'not run': notRun });
  const counts = [`${passed} passed`, ...others.flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []))];
  const spent = inputTokens > 0 ? `, ${spendText(totals)}` : '';
  const advice =
    'A case with a message needs a model or a recording. Set REINS_MODEL, and add --record to keep its replies.';
  return lines([
    '',
    [
      styled(['bold', failed + outOfDate > 0 ? 'red' : 'green'], counts.join(', ')),
      ` in ${(ms / 1000).toFixed(1)} s`,
      spent,
    ],
    ...(notRun > 0 ? [advice] : []),
  ]);
}

function spendText({ inputTokens, outputTokens, cost }: Spend): string {
  const tokens = `${inputTokens.toLocaleString('en-US')} tokens in and ${outputTokens.toLocaleString('en-US')} out`;
  return `${tokens}, ${cost === null ? 'cost unknown' : `$${cost.toFixed(4)}`}`;
}
