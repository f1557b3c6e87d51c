import { OrgError, saveError } from '../errors.ts';
import { fieldAccess } from '../schema/access.ts';
import type { Field, SObject, Values } from '../schema/model.ts';
import { coerce } from './coerce.ts';
import { type Session, visibleField, visibleObject, visibleParent } from './session.ts';
import { readableRows } from './sharing.ts';
import type { Row } from './table.ts';

/** A record as a client sends it: field names in any case, and parents named by an external id. */
export type RecordInput = Record<string, unknown>;

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a client's record into stored values, refusing fields that the user cannot see or write. */
export function readInput(session: Session, object: SObject, input: RecordInput, isNew: boolean): Values {
  const values: Values = {};
  const readOnly: string[] = [];
  for (const [name, raw] of Object.entries(input)) {
    if (name === 'attributes') continue;
    const direct = visibleField(session, object, name);
    const field = direct ?? visibleParent(session, object, name);
    if (!field) throw new OrgError('INVALID_FIELD', `No such column '${name}' on sobject of type ${object.name}`);
    if (field.name === 'Id' && raw === null) continue;
    if (field.name in values)
      throw new OrgError('INVALID_FIELD', `The field ${field.name} is specified more than once`);
    if (!(isNew ? field.createable : field.updateable) || !fieldAccess(session.user, field).edit) {
      readOnly.push(field.name);
    } else {
      values[field.name] = direct ? coerce(field, raw) : parentId(session, field, raw);
    }
  }
  if (readOnly.length > 0) {
    const message = `Unable to create/update fields: ${readOnly.join(', ')}. Please check the security settings of this field and verify that it is read/write for your profile or permission set.`;
    throw saveError('INVALID_FIELD_FOR_INSERT_UPDATE', message, ...readOnly);
  }
  return values;
}

/** Takes a field out of a client's record, whatever its letter case. */
export function takeField(input: RecordInput, name: string): { value: unknown; rest: RecordInput } {
  const lower = name.toLowerCase();
  const key = Object.keys(input).find((candidate) => candidate.toLowerCase() === lower);
  if (key === undefined) return { value: undefined, rest: input };
  const { [key]: value, ...rest } = input;
  return { value, rest };
}

/** The field, if records can be matched by it. */
export function keyField(session: Session, object: SObject, name: string): Field | undefined {
  const field = visibleField(session, object, name);
  return field && (field.externalId || field.idLookup || field.name === 'Id') ? field : undefined;
}

/** The records that the user can read and that have this key. */
export function findByKey(session: Session, object: SObject, key: Field, raw: unknown): Row[] {
  return session.store.table(object).find(key, coerce(key, raw)).filter(readableRows(session, object));
}

/** Resolves `"Account": { "External_Id__c": "A-1" }`. */
function parentId(session: Session, reference: Field, raw: unknown): string | null {
  if (raw === null) return null;
  const { attributes, ...keys } = isJsonObject(raw) ? raw : {};
  const [[name, value] = [], ...others] = Object.entries(keys);
  if (name === undefined || others.length > 0) {
    const message = `The value provided for foreign key reference ${reference.relationshipName} is not a nested SObject with exactly one field`;
    throw new OrgError('INVALID_FIELD', message);
  }
  const type = isJsonObject(attributes)
    ? attributes.type
    : reference.referenceTo.length === 1 && reference.referenceTo[0];
  const parent = visibleObject(session, String(type));
  if (!parent) throw new OrgError('INVALID_TYPE', `Must send a concrete entity type for ${reference.relationshipName}`);
  const key = keyField(session, parent, name);
  if (!key) {
    throw saveError(
      'INVALID_FIELD',
      `Field name provided, ${name} is not an External ID or indexed field for ${parent.name}`,
    );
  }
  const [match, second] = findByKey(session, parent, key, value);
  if (!match) {
    throw saveError(
      'INVALID_FIELD',
      `Foreign key external ID: ${value} not found for field ${key.name} in entity ${parent.name}`,
    );
  }
  if (second)
    throw saveError('INVALID_FIELD', `More than 1 record found for ${key.name} = ${value} in entity ${parent.name}`);
  return match.Id;
}
