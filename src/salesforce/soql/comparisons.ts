import { ReinsError } from '../../core/errors.ts';
import type { Value } from '../../core/json.ts';
import { isIdField, isNumberField } from '../fields.ts';
import { type Operand, soqlLiteral } from './literals.ts';
import type { Literal, Operator } from './syntax.ts';

const UNESCAPES: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '\b',
  f: '\f',
  "'": "'",
  '"': '"',
  '\\': '\\',
};

/** The kind of literal that a field is compared with. */
export function literalKindOf(field: Operand): Literal['kind'] {
  if (isNumberField(field)) return 'number';
  const { type } = field;
  return type === 'boolean' || type === 'date' || type === 'datetime' || type === 'time' ? type : 'string';
}

/** Splits the inside of a string literal into its characters, an escape sequence counting as one. */
export function charactersOf({ text }: Literal): string[] {
  return text.slice(1, -1).match(/\\u[\da-fA-F]{4}|\\.|./gsu) ?? [];
}

export function unescaped(character: string): string {
  if (!character.startsWith('\\')) return character;
  if (character.length === 6) return String.fromCharCode(Number.parseInt(character.slice(2), 16));
  const plain = UNESCAPES[character.slice(1).toLowerCase()];
  if (plain) return plain;
  throw new ReinsError('input', 'invalid_soql', `${character} is no escape sequence.`, 'Write a backslash as \\\\.');
}

/** The value that a fixed literal stands for. Dates and times stay text. */
export function literalValue(literal: Literal): Value {
  switch (literal.kind) {
    case 'null':
      return null;
    case 'boolean':
      return literal.text.toLowerCase() === 'true';
    case 'number':
      return Number(literal.text);
    case 'string':
      return charactersOf(literal).map(unescaped).join('');
    default:
      return literal.text.toUpperCase();
  }
}

/** Refuses an operator that Salesforce does not take for the field's type. */
export function checkOperator(field: Operand, operator: Operator): void {
  const kind = literalKindOf(field);
  const multiple = field.type === 'multipicklist';
  const fits =
    operator === 'LIKE'
      ? kind === 'string' && !isIdField(field) && !multiple
      : operator.endsWith('CLUDES')
        ? multiple
        : !(/[<>]/.test(operator) && (kind === 'boolean' || multiple));
  if (fits) return;
  const message = `${operator} does not apply to ${field.name}, whose type is ${field.type}.`;
  throw new ReinsError('input', 'invalid_soql', message, `Use ${multiple ? 'INCLUDES' : '= or IN'}.`);
}

/** Refuses a fixed value that does not fit the field, such as a date in quotes. */
export function checkLiteral(field: Operand, operator: Operator, literal: Literal): void {
  const wanted = literalKindOf(field);
  const { kind } = literal;
  if (kind === 'null' || (kind === 'money' && wanted === 'number')) return;
  if (kind === 'relative' && (wanted === 'date' || wanted === 'datetime')) return;
  if (kind !== wanted) {
    const message = `${field.name} has the type ${field.type}, and cannot be compared with ${literal.text.slice(0, 60)}.`;
    const next = 'Only text and ids go in quotes. A date is 2027-01-31, and a date and time 2027-01-31T09:30:00Z.';
    throw new ReinsError('input', 'invalid_value', message, next);
  }
  if (operator !== 'LIKE' && literal.text !== "''") soqlLiteral(field, literalValue(literal));
}
