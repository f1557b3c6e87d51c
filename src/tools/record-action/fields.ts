import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { isIdField, isRequiredOnCreate } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe } from '../../salesforce/org.ts';
import { checkValue, type Writing, writableField } from '../changes/values.ts';
import { fieldSchema } from '../field-schema.ts';
import { badDefinition, checkFixed, type InputRule, isBinding, narrow, restricts } from '../input-rules.ts';

const ID_LENGTH = 18;

export interface Input {
  field: FieldDescribe;
  schema: JsonObject;
  required: boolean;
  /** Whether the model may empty the field. */
  clearable: boolean;
  /** Whether the admin limited its values. */
  restricted: boolean;
}

/** A tool's `fields`: those that the model gives, and those that the admin fixed or bound. */
export interface Fields {
  inputs: Input[];
  fixed: JsonObject;
}

export async function resolveFields(
  object: ObjectDescribe,
  operation: Writing,
  rules: Record<string, InputRule>,
): Promise<Fields> {
  const listed = Object.entries(rules).map(([name, rule]) => ({ field: writableField(object, name, operation), rule }));
  assertComplete(
    object,
    operation,
    listed.map(({ field }) => field),
  );
  const fields: Fields = { inputs: [], fixed: {} };
  for (const { field, rule } of listed) {
    if (rule.value === undefined) fields.inputs.push(await inputOf(field, rule, operation, listed.length === 1));
    else fields.fixed[field.name] = fixedValue(field, rule);
  }
  return fields;
}

function assertComplete(object: ObjectDescribe, operation: Writing, listed: FieldDescribe[]): void {
  const twice = listed.find((field, index) => listed.indexOf(field) < index);
  if (twice) throw badDefinition(`${twice.name} is listed twice.`, 'List it once.');
  const missing = object.fields.filter((field) => isRequiredOnCreate(field) && !listed.includes(field));
  if (operation === 'update' || missing.length === 0) return;
  const message = `A new ${object.name} needs ${missing.map(({ name }) => name).join(', ')}.`;
  throw badDefinition(message, 'Add that to "fields", as an input or with a fixed value.');
}

async function inputOf(field: FieldDescribe, rule: InputRule, operation: Writing, alone: boolean): Promise<Input> {
  const required = (operation === 'create' && isRequiredOnCreate(field)) || (rule.required ?? alone);
  const restricted = restricts(rule);
  const clearable = field.nillable && !rule.required && !restricted;
  const base = fieldSchema(field, { nullable: clearable && operation === 'update' });
  const choices = rule.enum?.flatMap((choice) => checkValue(field, choice) ?? []);
  return { field, required, clearable, restricted, schema: await narrow(field.name, base, { ...rule, enum: choices }) };
}

/** The schema saw text before it was trimmed, so spaces could otherwise carry a value past the admin's limits. */
export function checkGiven({ field, clearable, restricted }: Input, given: Json | undefined): void {
  if (given === undefined) return;
  if (!clearable && checkValue(field, given) === null) {
    throw new ReinsError('input', 'required_field', `${field.name} cannot be empty.`, 'Give it a value.');
  }
  if (restricted && typeof given === 'string' && given !== given.trim()) {
    throw new ReinsError('input', 'invalid_value', `${field.name} starts or ends with a space.`, 'Remove it.');
  }
}

function fixedValue(field: FieldDescribe, rule: InputRule): Json {
  checkFixed(field.name, rule);
  const { value = null } = rule;
  if (!isBinding(value)) {
    const checked = checkValue(field, value);
    if (checked !== null || field.nillable) return checked;
    throw badDefinition(`${field.name} cannot be empty.`, 'Give it a value.');
  }
  const holdsText = (field.type === 'string' || field.type === 'textarea') && field.length >= ID_LENGTH;
  const pointsThere = value === ':user.id' ? field.referenceTo.includes('User') : value === ':record.id';
  if (holdsText || (isIdField(field) && pointsThere)) return value;
  const next = `Bind it to a fitting lookup, or to a text field of at least ${ID_LENGTH} characters.`;
  throw badDefinition(`${field.name} cannot hold ${value}.`, next);
}
