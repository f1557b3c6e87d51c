import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject, Value, Values } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import { fieldOf, isIdField, isNumberField, isRequiredOnCreate, picklistValuesOf } from '../../salesforce/fields.ts';
import { longId } from '../../salesforce/ids.ts';
import type { FieldDescribe, ObjectDescribe } from '../../salesforce/org.ts';
import { soqlLiteral } from '../../salesforce/soql/literals.ts';

export type Writing = 'create' | 'update';

const CHOICES_SHOWN = 25;
const PERMISSION = { create: 'createable', update: 'updateable', delete: 'deletable' } as const;

export function mayChange(
  object: Pick<ObjectDescribe, 'createable' | 'updateable' | 'deletable'>,
  operation: Writing | 'delete',
): boolean {
  return object[PERMISSION[operation]];
}

export function assertMayChange(object: ObjectDescribe, operation: Writing | 'delete'): void {
  if (!mayChange(object, operation)) throw mayNot(`${operation} ${object.name} records`);
}

export function mayNot(what: string): ReinsError {
  const next = 'Tell the user; trying again will not help.';
  return new ReinsError('salesforce', 'no_object_access', `This user may not ${what}.`, next);
}

/** The field of that name, in any letter case, provided that this user may write it. */
export function writableField(object: ObjectDescribe, name: string, operation: Writing): FieldDescribe {
  const field = fieldOf(object, name);
  if (field[PERMISSION[operation]]) return field;
  const parts = object.fields.filter((part) => part.compoundFieldName === field.name && part[PERMISSION[operation]]);
  const next = parts.length > 0 ? `Set ${parts.map((part) => part.name).join(', ')} instead.` : 'Leave it out.';
  const message = `${object.name}.${field.name} ${whyReadOnly(field)}.`;
  throw new ReinsError('salesforce', 'read_only_field', message, next);
}

function whyReadOnly(field: FieldDescribe): string {
  if (field.calculated || field.autoNumber) return 'is calculated by Salesforce';
  if (field.createable) return 'can be set only when a record is created';
  return field.updateable ? 'cannot be set when a record is created' : 'is read-only for this user';
}

/** One record's values under the org's own field names, checked and in the form in which they are sent. */
export function checkValues(object: ObjectDescribe, operation: Writing, given: JsonObject): Values {
  const values: Values = {};
  for (const [name, raw] of Object.entries(given)) {
    const field = writableField(object, name, operation);
    if (Object.hasOwn(values, field.name)) throw invalid(`${field.name} is given twice.`, 'Give it once.');
    values[field.name] = checkValue(field, raw);
    if (values[field.name] === null && !field.nillable && !(operation === 'create' && field.defaultedOnCreate)) {
      throw new ReinsError('input', 'required_field', `${field.name} cannot be empty.`, 'Give it a value.');
    }
  }
  if (operation === 'update') {
    if (Object.keys(values).length > 0) return values;
    throw new ReinsError('input', 'nothing_to_change', 'No field is given.', 'Give at least one field to change.');
  }
  assertRequired(object, values);
  // Sending null would be refused where Salesforce has a default for a required field.
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== null || fieldOf(object, name).nillable),
  );
}

/** Refuses a new record that lacks a field for which Salesforce has no default. */
function assertRequired(object: ObjectDescribe, values: Values): void {
  const missing = object.fields.filter((field) => isRequiredOnCreate(field) && (values[field.name] ?? null) === null);
  if (missing.length === 0) return;
  const message = `A new ${object.name} needs ${missing.map(({ name }) => name).join(', ')}.`;
  throw new ReinsError('input', 'required_field', message, 'Supply what is missing, or ask the user for it.');
}

/**
 * A value in its field's type. Only what converts without loss is accepted. Like Salesforce, it trims text and takes
 * empty text for null, so that the card shows what will be stored.
 */
export function checkValue(field: FieldDescribe, raw: Json): Value {
  const given = field.type === 'multipicklist' && Array.isArray(raw) && raw.every(isText) ? raw.join(';') : raw;
  if (typeof given === 'object' && given !== null) {
    throw invalid(`${field.name} takes one value, not ${Array.isArray(given) ? 'a list' : 'an object'}.`);
  }
  const value = isText(given) ? given.trim() : given;
  if (value === null || value === '') return null;
  if (isIdField(field)) return longId(soqlLiteral(field, value).slice(1, -1));
  if (isNumberField(field)) return checkNumber(field, soqlLiteral(field, value));
  switch (field.type) {
    case 'boolean':
      return soqlLiteral(field, isText(value) ? value.toLowerCase() : value) === 'true';
    // SOQL spells these as JSON does.
    case 'date':
    case 'datetime':
    case 'time':
      return soqlLiteral(field, value);
    case 'picklist':
      return checkChoice(field, asText(field, value));
    case 'multipicklist':
      return checkChoices(field, asText(field, value));
    case 'anyType':
      return value;
    default:
      return checkLength(field, asText(field, value));
  }
}

function isText(value: Json): value is string {
  return typeof value === 'string';
}

function asText(field: FieldDescribe, value: string | number | boolean): string {
  // A number this long may already have lost digits.
  if (typeof value !== 'number' || /^-?[\d.]{1,15}$/.test(String(value))) return String(value);
  throw invalid(`${field.name} takes text, not the number ${value}.`, 'Put the value in quotes.');
}

function checkNumber(field: FieldDescribe, decimal: string): number {
  const [whole = '', fraction = ''] = decimal.replace(/^-?0*/, '').split('.');
  const number = Number(decimal);
  const decimals = fraction.replace(/0+$/, '');
  if ((field.type === 'int' || field.type === 'long') && decimals) {
    throw invalid(`${field.name} takes a whole number, not ${decimal}.`);
  }
  const room = field.precision - field.scale;
  if (field.precision > 0 && whole.length > room) {
    throw invalid(
      `${field.name} takes at most ${room} digits before the decimal point, and was given ${whole.length}.`,
    );
  }
  const significant = (digits: string): string => digits.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');
  if (significant(String(number)) !== significant(decimal)) {
    throw invalid(`${field.name} was given ${decimal.slice(0, 40)}, which has too many digits to be sent exactly.`);
  }
  return number;
}

/** Salesforce would store any text in an unrestricted picklist, where a misspelling then hides from every filter. */
function checkChoice(field: FieldDescribe, text: string): string {
  const choices = picklistValuesOf(field);
  if (choices.length === 0 || choices.includes(text)) return text;
  const wanted = text.toLowerCase();
  const [only, ...others] = field.picklistValues.filter(
    ({ active, value, label }) => active && (value.toLowerCase() === wanted || label?.toLowerCase() === wanted),
  );
  if (only && others.length === 0) return only.value;
  const listed = `Choose from: ${choices.slice(0, CHOICES_SHOWN).join(', ')}${choices.length > CHOICES_SHOWN ? ', …' : '.'}`;
  const message = `${JSON.stringify(text.slice(0, 80))} is not a value of ${field.name}.`;
  throw new ReinsError('input', 'unknown_picklist_value', message, suggest(text, choices, listed));
}

function checkChoices(field: FieldDescribe, text: string): string | null {
  const parts = text.split(';').flatMap((part) => part.trim() || []);
  return [...new Set(parts.map((part) => checkChoice(field, part)))].join(';') || null;
}

function checkLength(field: FieldDescribe, text: string): string {
  if (field.length === 0 || text.length <= field.length) return text;
  const message = `${field.name} holds at most ${field.length} characters, and was given ${text.length}.`;
  throw new ReinsError('input', 'value_too_long', message, 'Shorten it.');
}

function invalid(message: string, next = 'Correct the value and try again.'): ReinsError {
  return new ReinsError('input', 'invalid_value', message, next);
}
