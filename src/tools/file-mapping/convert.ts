import { ReinsError } from '../../core/errors.ts';
import type { Value } from '../../core/json.ts';
import { readCheckbox } from '../../files/cells/checkboxes.ts';
import { readDate, readTime, toInstant } from '../../files/cells/dates.ts';
import { choose, type Notation } from '../../files/cells/notation.ts';
import { readNumber } from '../../files/cells/numbers.ts';
import { fold } from '../../files/header.ts';
import { type Cell, textOf } from '../../files/source.ts';
import { quoted } from '../../files/table.ts';
import { isNumberField } from '../../salesforce/fields.ts';
import type { FieldDescribe } from '../../salesforce/org.ts';
import { checkValue } from '../changes/values.ts';
import { Rejection } from './problems.ts';

export const CLEAR = '#N/A';

const SPREADSHEET_ERROR =
  /^#(DIV\/0!|VALUE!|VALOR!|REF!|NAME\?|NOME\?|N[UÚ]M!|NULL!|SPILL!|CALC!|ERROR!|N\/D|[¡¿].+[!?]|####+)$/;
const SHORTENED_NUMBER = /^\d[.,]\d+E\+\d\d$/;
const INVISIBLE = /[\u200b\u2060\ufeff]/g;
const EMAIL = /^[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)+$/;

export interface Conventions {
  notation: Notation;
  latestYear: number;
  timeZone: string;
  anyValue?: boolean | undefined;
}

/** A cell as its field's value. An empty cell gives `undefined`, which leaves the field alone. */
export type Convert = (cell: Cell) => Value | undefined | Rejection;

export function converterFor(field: FieldDescribe, conventions: Conventions): Convert {
  const read = readerFor(field, conventions);
  const checked = conventions.anyValue ? { ...field, picklistValues: [] } : field;
  return (cell) => {
    if (cell === '') return undefined;
    if (cell === CLEAR) return field.type === 'boolean' ? false : null;
    if (typeof cell === 'string' && SPREADSHEET_ERROR.test(cell))
      return isNot(cell, 'a value, but a spreadsheet error');
    const value = read(cell);
    if (value instanceof Rejection || field.type === 'date') return value;
    if (value === '') return undefined;
    try {
      return checkValue(checked, value);
    } catch (error) {
      if (!(error instanceof ReinsError)) throw error;
      const isChoice = error.problem.code === 'unknown_picklist_value';
      return new Rejection(isChoice ? `${error.message} ${error.problem.next}` : error.message);
    }
  };
}

type Read = (cell: Cell) => Value | Rejection;

function readerFor(field: FieldDescribe, { notation, latestYear, timeZone }: Conventions): Read {
  if (isNumberField(field)) return numberReader(field, notation);
  const dateIn = (cell: Cell): string | undefined => choose(readDate(textOf(cell), latestYear), notation);
  switch (field.type) {
    case 'boolean':
      return (cell) => readCheckbox(textOf(cell)) ?? isNot(cell, 'a yes or a no');
    case 'date':
      return (cell) => dateIn(cell) ?? isNoDate(cell);
    case 'datetime':
      return (cell) => {
        const date = dateIn(cell);
        return date ? toInstant(date, readTime(textOf(cell)), timeZone) : isNoDate(cell);
      };
    case 'time':
      return (cell) => readTime(textOf(cell))?.clock ?? isNot(cell, 'a time');
    case 'email':
      // Salesforce stores addresses in lower case.
      return (cell) => {
        const address = visibleText(cell).toLowerCase();
        return EMAIL.test(address) ? address : isNot(cell, 'an email address');
      };
    case 'picklist':
    case 'multipicklist':
      return choiceReader(field);
    default:
      return readText;
  }
}

function numberReader({ type }: FieldDescribe, notation: Notation): Read {
  return (cell) => {
    if (type !== 'percent' && textOf(cell).endsWith('%')) return isNot(cell, 'a plain number');
    return typeof cell === 'object' ? cell.number : (choose(readNumber(cell), notation) ?? isNot(cell, 'a number'));
  };
}

/** Finds a value or a label that differs only in case, accents, spacing or a full stop. Other text goes on to be checked as it is. */
function choiceReader({ type, picklistValues }: FieldDescribe): Read {
  const active = picklistValues.filter((choice) => choice.active);
  const exact = new Set(active.map(({ value }) => value));
  const choiceFor = (text: string): string => {
    if (exact.has(text)) return text;
    const folded = fold(text.replace(/\.$/, ''));
    const [only, other] = choices.filter(({ names }) => names.includes(folded));
    return only && !other ? only.value : text;
  };
  const choices = active.map(({ value, label }) => ({
    value,
    names: [value, label ?? value].map((name) => fold(name.replace(/\.$/, ''))),
  }));
  return (cell) => (type === 'picklist' ? choiceFor(textOf(cell)) : textOf(cell).split(';').map(choiceFor).join(';'));
}

function readText(cell: Cell): string | Rejection {
  const lostDigits = typeof cell === 'object' ? Math.abs(cell.number) >= 1e15 : SHORTENED_NUMBER.test(cell);
  if (!lostDigits) return visibleText(cell);
  return new Rejection(`${quoted([textOf(cell)])} lost digits in a spreadsheet. Format the column as text.`);
}

/** A day's number counts from 1900 or from 1904, and nothing in the cell says which. */
function isNoDate(cell: Cell): Rejection {
  const isSerial = /^\d{5}([.,]\d+)?$/.test(textOf(cell));
  return isNot(cell, isSerial ? 'a date. In the spreadsheet, format the column as dates' : 'a date');
}

/** Text pasted from the web brings marks that nobody sees, and that would keep a key from matching. */
function visibleText(cell: Cell): string {
  const text = textOf(cell);
  if (/^[ -~]*$/.test(text)) return text;
  return text.normalize('NFC').replace(INVISIBLE, '').replaceAll('\u00a0', ' ').replaceAll('\r\n', '\n').trim();
}

function isNot(cell: Cell, expected: string): Rejection {
  return new Rejection(`${quoted([textOf(cell)])} is not ${expected}.`);
}
