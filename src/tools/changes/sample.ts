import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { isIdField, isRequiredOnCreate } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe } from '../../salesforce/org.ts';
import { fieldSchema } from '../field-schema.ts';
import { valueWithin } from '../input-rules.ts';
import type { RunContext } from '../kind.ts';
import { mayChange, type Writing } from './values.ts';

/** A record to draw a sample card with: the context record if it fits, otherwise any that the user can see. */
export async function sampleId({ org, record }: RunContext, object: string, where?: string): Promise<string> {
  if (record?.object === object && !where) return record.id;
  const [found] = (await org.query(`SELECT Id FROM ${object}${where ? ` WHERE ${where}` : ''} LIMIT 1`)).records;
  if (found) return String(found.Id);
  const message = `There is no ${object} record to draw a sample card with.`;
  throw new ReinsError('tool', 'no_sample', message, 'Create one, or give the arguments yourself.');
}

export async function sampleValue(
  context: RunContext,
  field: FieldDescribe,
  schema: JsonObject = fieldSchema(field),
): Promise<Json> {
  const [target] = field.referenceTo;
  if (schema.enum) return valueWithin(schema, context.now);
  if (isIdField(field) && target)
    return field.referenceTo.includes('User') ? context.user.id : sampleId(context, target);
  if (field.type === 'email') return 'sample@example.com';
  if (field.type === 'time') return '09:00:00';
  return field.picklistValues.find(({ active }) => active)?.value ?? valueWithin(schema, context.now);
}

/** Values for the fields that a new record needs. */
export async function sampleRecord(context: RunContext, object: ObjectDescribe): Promise<JsonObject> {
  const fields = object.fields.filter(isRequiredOnCreate);
  return Object.fromEntries(await Promise.all(fields.map(async (f) => [f.name, await sampleValue(context, f)])));
}

/** The context record, or else an account. */
export async function sampleSubject(context: RunContext): Promise<string> {
  return context.record?.id ?? sampleId(context, 'Account');
}

/** A familiar object that this user may change in that way. */
export async function sampleObject({ org }: RunContext, operation: Writing | 'delete'): Promise<ObjectDescribe> {
  const allowed = (await org.listObjects()).filter((object) => mayChange(object, operation)).map(({ name }) => name);
  const familiar = ['Account', 'Contact', 'Case', 'Lead', 'Task'].find((name) => allowed.includes(name));
  return org.describe(familiar ?? allowed[0] ?? 'Account');
}
