import type { Value } from '../../core/json.ts';

/** Text that could be taken for something else: no value, a quoted one, or the edge of a cell or a row. */
const NEEDS_QUOTES = /^$|^["\s]|\s$|[\p{Cc}\u2028\u2029]/u;

/** One value in a table. No value is an empty cell; text that would be ambiguous is a JSON string. */
export function cell(value: Value | undefined): string {
  if (typeof value !== 'string') return value === null || value === undefined ? '' : String(value);
  return NEEDS_QUOTES.test(value) ? quoted(value) : value;
}

export function row(values: (Value | undefined)[]): string {
  return values.map(cell).join('\t');
}

/** JSON leaves three characters as they are that some readers take for the end of a line. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\u0085\u2028\u2029]/g,
    (end) => `\\u${end.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The first `length` code units, or one fewer where that would split a character. */
export function startOf(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}
