import { ReinsError } from '../../core/errors.ts';
import type { Value } from '../../core/json.ts';
import { isIdField, isNumberField } from '../fields.ts';
import { isId } from '../ids.ts';
import type { FieldDescribe } from '../org.ts';

/** What a value is compared with. `name` is for error messages. */
export type Operand = Pick<FieldDescribe, 'name' | 'type'>;

export const MATCHES = ['contains', 'starts', 'exact'] as const;
export type Match = (typeof MATCHES)[number];

/** Salesforce's limit for one string in a condition. */
const MAX_STRING = 4000;

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\b': '\\b', '\f': '\\f' };
const DECIMAL = /^-?\d+(\.\d+)?$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_TIME = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/;
const TIME = /^((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?(\.\d{3})?Z?$/;

function escaped(text: string): string {
  if (text.length > MAX_STRING) {
    const message = `A value has ${text.length} characters, and Salesforce compares at most ${MAX_STRING}.`;
    throw new ReinsError('input', 'invalid_value', message, 'Use a shorter value.');
  }
  return text
    .replace(/['"\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (char) => ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Any text as one string literal. */
export function quote(text: string): string {
  return `'${escaped(text)}'`;
}

/** The right side of LIKE, in which `%` and `_` of the text match only themselves. */
export function likeLiteral(text: string, match: Match): string {
  const plain = escaped(text).replace(/[%_]/g, '\\$&');
  return `'${match === 'contains' ? '%' : ''}${plain}${match === 'exact' ? '' : '%'}'`;
}

/**
 * A value as the literal that its field's type calls for. Quotes cannot protect the types that go unquoted, so those
 * are checked and printed anew. What does not fit the type is refused.
 */
export function soqlLiteral(field: Operand, value: Value): string {
  if (value === null) return 'null';
  const [literal, expected] = typed(field, value);
  if (literal !== undefined) return literal;
  const message = `${field.name} takes ${expected}, not ${JSON.stringify(value).slice(0, 60)}.`;
  throw new ReinsError('input', 'invalid_value', message, 'Correct the value and try again.');
}

/** The right side of IN. */
export function listLiteral(field: Operand, values: readonly Value[]): string {
  if (values.length > 0) return `(${values.map((value) => soqlLiteral(field, value)).join(',')})`;
  throw new ReinsError('input', 'invalid_value', `The list for ${field.name} is empty.`, 'Give at least one value.');
}

function typed(field: Operand, value: string | number | boolean): [literal: string | undefined, expected: string] {
  const text = String(value);
  if (isIdField(field)) return [isId(value) ? `'${value}'` : undefined, 'a record id of 15 or 18 characters'];
  if (isNumberField(field)) return [decimal(value), 'a number'];
  switch (field.type) {
    case 'boolean':
      return [text === 'true' || text === 'false' ? text : undefined, 'true or false'];
    case 'date':
      return [isDate(text) ? text : undefined, 'a date such as 2027-01-31'];
    case 'datetime':
      return [dateTime(text), 'a date and time with its zone, such as 2027-01-31T09:30:00Z'];
    case 'time':
      return [time(text), 'a time such as 09:30:00'];
    default:
      return [quote(text), 'text'];
  }
}

/** SOQL has no exponents. */
function decimal(value: string | number | boolean): string | undefined {
  const text = String(value);
  if (DECIMAL.test(text)) return text;
  if (typeof value !== 'number' || !Number.isFinite(value)) return undefined;
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 17 });
}

function isDate(text: string): boolean {
  const time = DATE.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

function dateTime(text: string): string | undefined {
  const time = isDate(DATE_TIME.exec(text)?.[1] ?? '') ? Date.parse(text) : Number.NaN;
  const printed = Number.isNaN(time) ? '' : new Date(time).toISOString().replace('.000Z', 'Z');
  return DATE_TIME.test(printed) ? printed : undefined;
}

function time(text: string): string | undefined {
  const [, minutes, seconds = ':00', fraction = '.000'] = TIME.exec(text) ?? [];
  return minutes && `${minutes}${seconds}${fraction}Z`;
}
