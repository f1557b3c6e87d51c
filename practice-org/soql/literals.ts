import { parseDate, parseDateTime, parseId, parseTime } from '../records/formats.ts';
import type { Field, Value } from '../schema/model.ts';
import type { Literal } from './ast.ts';
import { isNumeric, isText } from './operand.ts';
import { malformed, QueryError } from './query-error.ts';

const MAX_STRING = 4000;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '"': '"', "'": "'", '\\': '\\' };
const ESCAPE = /\\(u[0-9a-fA-F]{4}|.)/g;
const PATTERN_PIECE = /\\(?:u[0-9a-fA-F]{4}|.)|./gsu;

/** The literal as a stored value of the field. It must be written in that type's own way. */
export function literalValue(field: Field, literal: Literal): Value {
  const { type, text, at } = literal;
  if (type === 'null') return field.type === 'boolean' ? false : null;
  const expected = isNumeric(field)
    ? 'number'
    : isText(field) || field.type === 'id' || field.type === 'reference'
      ? 'string'
      : field.type;
  if (type !== expected || (field.type === 'int' && text.includes('.')))
    throw wrongType(field, literal, expected === 'string');
  if (type === 'number') return Number(text);
  if (type === 'boolean') return text === 'TRUE';
  if (type === 'string') return stringValue(field, literal);
  const value = (type === 'date' ? parseDate : type === 'time' ? parseTime : parseDateTime)(text);
  if (!value) throw malformed(`Invalid ${type}: ${text}`, at);
  // Stored times are whole seconds, but a bound may lie between two.
  const fraction = type === 'datetime' ? /\.(\d{1,3})/.exec(text)?.[1] : undefined;
  return fraction ? value.replace('.000', `.${fraction.padEnd(3, '0')}`) : value;
}

function stringValue(field: Field, literal: Literal): Value {
  const text = unescaped(literal.text, literal.at);
  if (text.length > MAX_STRING)
    throw malformed(`A string in a filter cannot be longer than ${MAX_STRING} characters`, literal.at);
  if (text === '' || isText(field)) return text || null;
  const id = parseId(text);
  if (!id) throw new QueryError('INVALID_QUERY_FILTER_OPERATOR', `invalid ID field: ${text}`, literal.at);
  return id;
}

export function wrongType(field: Field, { at }: Literal, quoted: boolean): QueryError {
  const names: Record<string, string> = {
    int: 'integer',
    currency: 'double',
    percent: 'double',
    datetime: 'dateTime',
    reference: 'id',
  };
  const type = isText(field) ? 'string' : (names[field.type] ?? field.type);
  const message = `value of filter criterion for field '${field.name}' must be of type ${type} and should ${quoted ? '' : 'not '}be enclosed in quotes`;
  return new QueryError('INVALID_FIELD', message, at);
}

function unescaped(text: string, at: number): string {
  return text.replace(ESCAPE, (sequence, code: string) => {
    const character =
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : ESCAPES[code.toLowerCase()];
    if (character === undefined)
      throw malformed(
        `Invalid string literal '${text}'. Illegal character sequence '${sequence}' in string literal.`,
        at,
      );
    return character;
  });
}

const ANY_RUN = Symbol('%');
const ANY_ONE = Symbol('_');

/** A test for a LIKE pattern, ignoring case. It backtracks to the last `%` only, so no pattern can make it hang. */
export function likeMatcher({ text, at }: Literal): (value: string) => boolean {
  const pattern = (text.match(PATTERN_PIECE) ?? []).flatMap((piece): (string | symbol)[] => {
    if (piece === '%' || piece === '_') return [piece === '%' ? ANY_RUN : ANY_ONE];
    return (piece === '\\%' || piece === '\\_' ? piece.slice(1) : unescaped(piece, at)).toLowerCase().split('');
  });
  return (original) => {
    const value = original.toLowerCase();
    let step = 0;
    let afterRun = -1;
    let runEnd = 0;
    for (let position = 0; position < value.length; ) {
      if (pattern[step] === ANY_RUN) {
        afterRun = ++step;
        runEnd = position;
      } else if (pattern[step] === ANY_ONE || pattern[step] === value[position]) {
        step++;
        position++;
      } else if (afterRun < 0) {
        return false;
      } else {
        step = afterRun;
        position = ++runEnd;
      }
    }
    while (pattern[step] === ANY_RUN) step++;
    return step === pattern.length;
  };
}
