import { OrgError, saveError } from '../errors.ts';
import type { Field, Value } from '../schema/model.ts';
import { parseDate, parseDateTime, parseId, parseTime } from './formats.ts';

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@(?:[\p{L}\d-]+\.)+[\p{L}\d-]{2,}$/u;

/** Turns a value from a request into the one that is stored, or refuses it. Text is trimmed, and empty text is null. */
export function coerce(field: Field, raw: unknown): Value {
  if (typeof raw === 'object' && raw !== null) throw unreadable(field, raw);
  const text = String(raw ?? '').trim();
  if (text === '') return field.type === 'boolean' ? false : null;
  const value = convert(field, text);
  if (value === undefined) throw unreadable(field, raw);
  return value;
}

function convert(field: Field, text: string): Value | undefined {
  switch (field.type) {
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'int':
    case 'double':
    case 'currency':
    case 'percent':
      return toNumber(field, text);
    case 'date':
      return inCalendar(field, parseDate(text) ?? (parseDateTime(text) && text.slice(0, 10)));
    case 'datetime':
      return inCalendar(field, parseDateTime(parseDate(text) ? `${text}T00:00:00Z` : text));
    case 'time':
      return parseTime(text);
    case 'id':
    case 'reference':
      return toId(field, text);
    case 'email':
      return toEmail(field, text);
    case 'picklist':
      return toChoice(field, text);
    case 'multipicklist':
      return toChoices(field, text);
    case 'base64':
      return text;
    default:
      return withinLength(field, text);
  }
}

function unreadable(field: Field, raw: unknown): OrgError {
  const token = typeof raw === 'object' ? 'START_OBJECT' : `VALUE_${(typeof raw).toUpperCase()}`;
  const value = typeof raw === 'object' ? '{' : String(raw);
  const message = `Cannot deserialize instance of ${field.type} from ${token} value ${value} or request may be missing a required field`;
  return new OrgError('JSON_PARSER_ERROR', message);
}

function toNumber(field: Field, text: string): number | undefined {
  const value = Number(text);
  if (!NUMBER.test(text) || (field.type === 'int' && !Number.isInteger(value))) return undefined;
  const limit = field.precision > 0 ? 10 ** (field.precision - field.scale) : field.type === 'int' ? 2 ** 31 : 1e18;
  if (Math.abs(value) >= limit) {
    const message = `${field.label}: value outside of valid range on numeric field: ${text}`;
    throw saveError('NUMBER_OUTSIDE_VALID_RANGE', message, field.name);
  }
  return value;
}

function inCalendar(field: Field, value: string | undefined): string | undefined {
  if (value !== undefined && (value < '1700' || value >= '4001')) {
    throw saveError('FIELD_INTEGRITY_EXCEPTION', `${field.label}: invalid date: ${value}`, field.name);
  }
  return value;
}

function toId(field: Field, text: string): string {
  const id = parseId(text);
  if (!id) throw saveError('MALFORMED_ID', `${field.label}: id value of incorrect type: ${text}`, field.name);
  return id;
}

function toEmail(field: Field, text: string): string {
  if (!EMAIL.test(withinLength(field, text))) {
    throw saveError('INVALID_EMAIL_ADDRESS', `${field.label}: invalid email address: ${text}`, field.name);
  }
  return text.toLowerCase();
}

/** A listed value is stored in its own letter case. Whether an unlisted one may stay is checked with the whole record. */
function toChoice(field: Field, text: string): string {
  const lower = text.toLowerCase();
  return field.picklistValues.find(({ value }) => value.toLowerCase() === lower)?.value ?? withinLength(field, text);
}

function toChoices(field: Field, text: string): string | null {
  const parts = text.split(';').flatMap((part) => part.trim() || []);
  const chosen = new Set(parts.map((part) => toChoice(field, part)));
  const listed = field.picklistValues.map(({ value }) => value).filter((value) => chosen.has(value));
  return withinLength(field, [...new Set([...listed, ...chosen])].join(';')) || null;
}

function withinLength(field: Field, text: string): string {
  if (field.length > 0 && text.length > field.length && [...text].length > field.length) {
    const message = `${field.label}: data value too large: ${text.slice(0, 1000)} (max length=${field.length})`;
    throw saveError('STRING_TOO_LONG', message, field.name);
  }
  return text;
}
