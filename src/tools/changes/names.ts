import type { JsonObject, Values } from '../../core/json.ts';
import { findField, nameFieldOf } from '../../salesforce/fields.ts';
import { longId, objectOfId } from '../../salesforce/ids.ts';
import type { ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import { readEach, valueAt } from '../../salesforce/records.ts';
import { notFound } from './rows.ts';

const PERSON_NAME = ['FirstName', 'LastName'];

/** The fields that together tell a person which record this is. A case's number alone would not. */
export function namingFields(object: ObjectDescribe): string[] {
  const name = nameFieldOf(object);
  const subject = !name || name.autoNumber ? findField(object, 'Subject') : undefined;
  return [name?.name, subject?.name].filter((field) => field !== undefined);
}

/** Works on a stored record, and on the values of one that is about to be created. */
export function nameOf(object: ObjectDescribe, record: JsonObject): string | undefined {
  return namerFor(object)(record);
}

/** `nameOf`, for many records of one object. */
export function namerFor(object: ObjectDescribe): (record: JsonObject) => string | undefined {
  const naming = namingFields(object);
  return (record) => joined(record, naming) || joined(record, PERSON_NAME) || undefined;
}

function joined(record: JsonObject, fields: string[]): string {
  return fields
    .map((field) => record[field])
    .filter((value) => value !== undefined && value !== null)
    .join(' ');
}

export interface NamedRecord {
  id: string;
  object: ObjectDescribe;
  name: string;
  /** The fields that were asked for, and those behind the name. */
  values: Values;
}

type FieldsOf = (object: ObjectDescribe) => string[];

/** Those of the records that the user can see, by id. The ids may be of any objects, and must be in their long form. */
export async function findNamed(
  org: OrgReader,
  ids: string[],
  fieldsOf: FieldsOf = () => [],
): Promise<Map<string, NamedRecord>> {
  const groups = await groupByObject(org, ids);
  const fields = (object: ObjectDescribe): string[] => [...namingFields(object), ...fieldsOf(object)];
  const results = await readEach(
    org,
    groups.map(({ object, ids: values }) => ({ object: object.name, fields: fields(object), values })),
  );
  const named = groups.flatMap(({ object }, index) =>
    (results[index] ?? []).map((record): NamedRecord => {
      const id = String(record.Id);
      return { id, object, name: nameOf(object, record) ?? id, values: valuesOf(record, fields(object)) };
    }),
  );
  return new Map(named.map((record) => [record.id, record]));
}

/** The records in the order given. Refuses when the user cannot see one of them. */
export async function readNamed(org: OrgReader, given: string[], fieldsOf?: FieldsOf): Promise<NamedRecord[]> {
  const ids = given.map(longId);
  const found = await findNamed(org, ids, fieldsOf);
  const missing = ids.find((id) => !found.has(id));
  if (missing) throw notFound((await objectOfId(org, missing)).name, [missing]);
  return ids.flatMap((id) => found.get(id) ?? []);
}

export async function readOneNamed(org: OrgReader, id: string): Promise<NamedRecord> {
  return (await readNamed(org, [id]))[0] as NamedRecord;
}

/** As a card mentions a record that it does not change: `Account Acme (001…)`. */
export function mention({ object, name, id }: NamedRecord): string {
  return `${object.label} ${name} (${id})`;
}

interface ObjectIds {
  object: ObjectDescribe;
  ids: string[];
}

export async function groupByObject(org: OrgReader, ids: string[]): Promise<ObjectIds[]> {
  const prefixes = [...new Set(ids.map((id) => id.slice(0, 3)))];
  return Promise.all(
    prefixes.map(async (prefix) => {
      const own = ids.filter((id) => id.startsWith(prefix));
      return { object: await org.describe((await objectOfId(org, own[0] as string)).name), ids: own };
    }),
  );
}

/** Undefined when the object is hidden from this user, or closed to the agent. */
export async function describeIfOpen(org: OrgReader, name: string): Promise<ObjectDescribe | undefined> {
  const listed = (await org.listObjects()).some((object) => object.name === name && object.queryable);
  return listed ? org.describe(name) : undefined;
}

/** The values at some field names or parent paths. An empty parent gives null. */
export function valuesOf(record: JsonObject, paths: string[]): Values {
  return Object.fromEntries(paths.map((path) => [path, valueAt(record, path)]));
}
