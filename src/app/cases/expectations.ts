import type { Call } from '../../core/call.ts';
import type { Json } from '../../core/json.ts';
import type { Path } from '../../definitions/findings.ts';
import { SYSTEM_TOOL_NAMES } from '../../definitions/system-tools.ts';
import { isId, shortId } from '../../salesforce/ids.ts';
import type { OrgRecord } from '../../salesforce/org.ts';
import type { AnswerExpectation, OutcomeExpectation, TextExpectation } from './case.ts';

/** An expectation that was not met. `path` leads to it from the step's `expect`. */
export interface Miss {
  path: Path;
  message: string;
}

/** A call, with its card as a terminal shows it. */
export interface SeenCall extends Pick<Call, 'id' | 'tool' | 'args' | 'status' | 'text' | 'error'> {
  card: string | undefined;
}

type CallExpectation = Exclude<NonNullable<AnswerExpectation['tools']>[number], string>;

const LONGEST_QUOTE = 1500;

/** A refusal or failure has to be expected in so many words: a case must not pass by way of one that nobody foresaw. */
export function checkStep(expected: OutcomeExpectation, call: SeenCall): Miss[] {
  const foreseen = expected.status ?? expected.error;
  if (foreseen || !call.error || call.status === 'denied') return checkOutcome(expected, call);
  return [{ path: [], message: `The call is ${call.status}: ${call.error.message} (${call.error.code})` }];
}

function checkOutcome({ status, error, text, card }: OutcomeExpectation, call: SeenCall): Miss[] {
  const actual = call.error ? `${call.status}: ${call.error.message} (${call.error.code})` : `${call.status}.`;
  if (status && status !== call.status)
    return [{ path: ['status'], message: `Expected ${status}, but it is ${actual}` }];
  if (error && error !== call.error?.code) {
    return [{ path: ['error'], message: `Expected the error ${error}, but it is ${actual}` }];
  }
  if (card && call.card === undefined) return [{ path: ['card'], message: `The call has no card. It is ${actual}` }];
  return [...checkText('text', text, call.text), ...checkText('card', card, call.card ?? '')];
}

export function checkText(key: string, expected: TextExpectation | undefined, actual: string): Miss[] {
  const { equals, contains = [], excludes = [] } = expected ?? {};
  const miss = (rule: string, words: string, piece: unknown): Miss => ({
    path: [key, rule],
    message: `The ${key} ${words} ${JSON.stringify(piece)}. It is:\n${clipped(actual)}`,
  });
  // A reference that stands alone may have brought a number.
  const each = (pieces: string | string[]): string[] => [pieces].flat().map(String);
  return [
    ...(equals !== undefined && String(equals).trim() !== actual.trim() ? [miss('equals', 'is not', equals)] : []),
    ...each(contains).flatMap((piece) => (actual.includes(piece) ? [] : miss('contains', 'lacks', piece))),
    ...each(excludes).flatMap((piece) =>
      actual.toLowerCase().includes(piece.toLowerCase()) ? miss('excludes', 'has', piece) : [],
    ),
  ];
}

/** The calls that a model made. Its use of Reins's own tools, such as `find_tools`, counts only where it is named. */
export function checkCalls({ tools, includes, never = [] }: AnswerExpectation, calls: SeenCall[]): Miss[] {
  const forbidden = calls.filter(({ tool }) => never.includes(tool));
  return [
    ...(tools ? checkSequence(tools.map(spelledOut), calls) : []),
    ...checkIncluded((includes ?? []).map(spelledOut), calls),
    ...forbidden.map((call) => ({ path: ['never'], message: `The model called ${shown([call])}.` })),
  ];
}

function spelledOut(expected: string | CallExpectation): CallExpectation {
  return typeof expected === 'string' ? { tool: expected } : expected;
}

function checkSequence(expected: CallExpectation[], all: SeenCall[]): Miss[] {
  const names = expected.map(({ tool }) => tool);
  const calls = all.filter(({ tool }) => names.includes(tool) || !SYSTEM_TOOL_NAMES.some((name) => name === tool));
  if (calls.map(({ tool }) => tool).join() !== names.join()) {
    const message = `Expected ${names.join(', ') || 'no tool'}, but the model called ${shown(calls)}.`;
    return [{ path: ['tools'], message }];
  }
  return calls.flatMap((call, at) =>
    checkCall(expected[at] ?? {}, call).map(({ path, message }) => ({ path: ['tools', at, ...path], message })),
  );
}

function checkIncluded(expected: CallExpectation[], calls: SeenCall[]): Miss[] {
  let rest = calls;
  for (const [at, wanted] of expected.entries()) {
    const found = rest.findIndex((call) => call.tool === wanted.tool && checkCall(wanted, call).length === 0);
    if (found < 0) {
      const message = `No call of ${wanted.tool} is as expected, in that place. The model called ${shown(calls)}.`;
      return [{ path: ['includes', at], message }];
    }
    rest = rest.slice(found + 1);
  }
  return [];
}

function checkCall(expected: Omit<CallExpectation, 'tool'>, call: SeenCall): Miss[] {
  if (!expected.args || fits(expected.args, call.args)) return checkStep(expected, call);
  return [{ path: ['args'], message: `Expected ${JSON.stringify(expected.args)}, but the call is ${shown([call])}.` }];
}

export function checkRows(expected: { count?: number | undefined; rows?: Json[] | undefined }, found: Found): Miss[] {
  const { count, rows } = expected;
  if (count !== undefined && count !== found.count) {
    return [{ path: ['count'], message: `Expected ${count} record(s), but the query finds ${found.count}.` }];
  }
  if (!rows || fits(rows, found.records)) return [];
  const plain = JSON.stringify(found.records, (key, value) => (key === 'attributes' ? undefined : value));
  return [{ path: ['rows'], message: `Expected ${JSON.stringify(rows)}, but the query finds:\n${clipped(plain)}` }];
}

interface Found {
  count: number;
  records: OrgRecord[];
}

/** Lists must match whole, and an object in the keys that are expected. `Account.Name` reaches into a parent. */
function fits(expected: Json, actual: Json | undefined): boolean {
  if (Array.isArray(expected)) {
    const isAsLong = Array.isArray(actual) && actual.length === expected.length;
    return isAsLong && expected.every((item, at) => fits(item, actual[at]));
  }
  if (expected instanceof Object) {
    return (
      actual instanceof Object && Object.entries(expected).every(([key, item]) => fits(item, valueAt(actual, key)))
    );
  }
  return isId(expected) && isId(actual) ? shortId(expected) === shortId(actual) : expected === actual;
}

function valueAt(value: Json, path: string): Json | undefined {
  const step = (parent: Json | undefined, key: string): Json | undefined =>
    parent instanceof Object ? Reflect.get(parent, key) : parent === null ? null : undefined;
  return step(value, path) ?? path.split('.').reduce(step, value);
}

function shown(calls: SeenCall[]): string {
  return clipped(calls.map(({ tool, args }) => `${tool} ${JSON.stringify(args)}`).join(', ')) || 'no tool';
}

function clipped(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
