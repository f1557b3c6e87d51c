import { ReinsError } from '../../core/errors.ts';
import type { JsonObject, Values } from '../../core/json.ts';
import { fieldOf } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { readEach } from '../../salesforce/records.ts';
import { describeIfOpen, groupByObject, nameOf, namingFields } from './names.ts';
import { notFound } from './rows.ts';

export interface Wanted {
  object: ObjectDescribe;
  rows: { id?: string; after: Values }[];
  /** The fields that the card shows, and those that a condition reads. */
  shown: string[];
  guarded: string[];
}

/** What the org holds now. */
export interface Present {
  records: Map<string, OrgRecord>;
  /** The names behind old and new lookup values, by id. */
  names: Record<string, string>;
}

/** A lookup whose target's name can be read along with the record. */
interface Parent {
  lookup: FieldDescribe;
  relationship: string;
  /** Absent when the lookup can point to several objects, which all answer to `Name`. */
  target?: ObjectDescribe;
}

/**
 * Reads the records to be changed and the records that their new lookup values point to. That is one query for each
 * object, and five queries share a request. Refuses when one of the records is missing.
 */
export async function readPresent(org: OrgReader, wanted: Wanted[]): Promise<Present> {
  const [parents, targets] = await Promise.all([
    Promise.all(wanted.map((each) => parentsOf(org, each))),
    newTargets(org, wanted),
  ]);
  const reads = [
    ...wanted.map(({ object, rows, shown, guarded }, index) => ({
      object: object.name,
      fields: [...namingFields(object), ...shown, ...guarded, ...(parents[index] ?? []).flatMap(namePaths)],
      values: rows.flatMap(({ id }) => id ?? []),
    })),
    ...targets.map(({ object, ids }) => ({ object: object.name, fields: namingFields(object), values: ids })),
  ];
  const results = await readEach(org, reads);
  reads.forEach(({ object, values }, index) => {
    const found = new Set(results[index]?.map(({ Id }) => Id));
    const missing = values.filter((id) => !found.has(id));
    if (missing.length > 0) throw notFound(object, missing);
  });

  const own = results.splice(0, wanted.length);
  const named = [
    ...own.flatMap((records, index) => (parents[index] ?? []).flatMap((parent) => parentNames(parent, records))),
    ...targets.flatMap(({ object }, index) => (results[index] ?? []).map((each) => [each.Id, nameOf(object, each)])),
  ];
  return {
    records: new Map(own.flat().map((record) => [String(record.Id), record])),
    names: Object.fromEntries(named.filter(([id, name]) => id && name)),
  };
}

async function parentsOf(org: OrgReader, { object, rows, shown }: Wanted): Promise<Parent[]> {
  if (!rows.some(({ id }) => id)) return [];
  const parents = shown.map(async (name): Promise<Parent[]> => {
    const lookup = fieldOf(object, name);
    const [only, ...others] = lookup.referenceTo;
    const relationship = lookup.relationshipName;
    if (!only || !relationship) return [];
    if (others.length > 0) return [{ lookup, relationship }];
    const target = await describeIfOpen(org, only);
    return target ? [{ lookup, relationship, target }] : [];
  });
  return (await Promise.all(parents)).flat();
}

function namePaths({ relationship, target }: Parent): string[] {
  return (target ? namingFields(target) : ['Name']).map((field) => `${relationship}.${field}`);
}

function parentNames({ lookup, relationship, target }: Parent, records: OrgRecord[]): unknown[][] {
  return records.map((record) => {
    const parent = (record[relationship] ?? {}) as JsonObject;
    return [record[lookup.name], target ? nameOf(target, parent) : parent.Name];
  });
}

/** A target of an object that the user cannot read goes unnamed, and Salesforce decides whether it may be set. */
async function newTargets(org: OrgReader, wanted: Wanted[]): ReturnType<typeof groupByObject> {
  const links = wanted.flatMap(({ object, rows }) =>
    rows.flatMap(({ after }) =>
      Object.entries(after)
        .map(([name, id]) => ({ lookup: fieldOf(object, name), id }))
        .filter(({ lookup, id }) => lookup.referenceTo.length > 0 && id !== null),
    ),
  );
  if (links.length === 0) return [];
  const readable = (await org.listObjects()).filter(({ queryable }) => queryable);
  const byPrefix = new Map(readable.map(({ keyPrefix, name }) => [keyPrefix, name]));
  const ids = new Set<string>();
  for (const { lookup, id } of links) {
    const object = byPrefix.get(String(id).slice(0, 3));
    if (!object) continue;
    if (!lookup.referenceTo.includes(object)) throw wrongTarget(lookup, String(id), object);
    ids.add(String(id));
  }
  return groupByObject(org, [...ids]);
}

function wrongTarget({ name, referenceTo }: FieldDescribe, id: string, object: string): ReinsError {
  const message = `${name} cannot point to ${id}, which is an id of ${object}.`;
  const choices = referenceTo.slice(0, 10).join(' or ');
  return new ReinsError('input', 'wrong_object', message, `Pass the id of a record of ${choices}.`);
}
