import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { isIdField, isRequiredOnCreate } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe } from '../../salesforce/org.ts';
import { fieldSchema } from '../field-schema.ts';
import { valueWithin } from '../input-rules.ts';
import type { RunContext } from '../kind.ts';
import { mayChange, type Writing } from './values.ts';

const FAMILIAR = ['Account', 'Contact', 'Case', 'Lead', 'Task'];
const OBJECTS_TRIED = 10;

/** A record to draw a sample card with: the context record if it fits, otherwise any that the user can see. */
export async function sampleId({ org, record }: RunContext, object: string, where?: string): Promise<string> {
  if (record?.object === object && !where) return record.id;
  const [found] = (await org.query(`SELECT Id FROM ${object}${where ? ` WHERE ${where}` : ''} LIMIT 1`)).records;
  if (found) return String(found.Id);
  throw noSample(`${object} record`);
}

function noSample(what: string): ReinsError {
  const message = `There is no ${what} to draw a sample card with.`;
  return new ReinsError('tool', 'no_sample', message, 'Create one, or give the arguments yourself.');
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

/** Objects that an admin will recognise, and that this user may change in that way. */
async function sampleObjects({ org }: RunContext, operation?: Writing | 'delete'): Promise<string[]> {
  const open = (await org.listObjects()).filter((each) => each.queryable && (!operation || mayChange(each, operation)));
  const names = open.map(({ name }) => name);
  return [...FAMILIAR.filter((name) => names.includes(name)), ...names.filter((name) => name.endsWith('__c'))];
}

export async function sampleCreatable(context: RunContext): Promise<ObjectDescribe> {
  const [name] = await sampleObjects(context, 'create');
  if (name) return context.org.describe(name);
  throw noSample('object that this user may create');
}

/** A record of any object, for the tools that take any. */
export async function sampleStored(
  context: RunContext,
  operation?: 'update' | 'delete',
): Promise<{ object: string; id: string }> {
  const objects = (await sampleObjects(context, operation)).slice(0, OBJECTS_TRIED);
  if (context.record && (!operation || objects.includes(context.record.object))) return context.record;
  const pages = await context.org.queryEach(objects.map((object) => `SELECT Id FROM ${object} LIMIT 1`));
  const found = objects.flatMap((object, at) => pages[at]?.records.map(({ Id }) => ({ object, id: String(Id) })) ?? []);
  if (found[0]) return found[0];
  throw noSample('record');
}

export async function sampleSubject(context: RunContext): Promise<string> {
  return (await sampleStored(context)).id;
}
