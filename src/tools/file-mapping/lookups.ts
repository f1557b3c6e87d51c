import type { Value } from '../../core/json.ts';
import { fieldOf, lookupOf, matchText } from '../../salesforce/fields.ts';
import { isId, longId } from '../../salesforce/ids.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import { queryAllPages, readRecords } from '../../salesforce/records.ts';
import type { Reach } from '../kind.ts';
import { unsound } from './problems.ts';

export interface Parent {
  id: string;
  name: string;
}

/** Finds parents by what a cell calls them. */
export interface Lookup {
  field: FieldDescribe;
  /** The type that cells are read as. */
  by: FieldDescribe;
  /** What is sought, for a message. */
  what: string;
  /** Where a record shows what its present parent is called. */
  namePath?: string;
  reads: Reach['objects'];
  /** The parents that each value may mean, by its `matchText`. */
  find(org: OrgReader, values: Value[]): Promise<Map<string, Parent[]>>;
}

/** Understands `Account.Name`, `Who:Contact.Email` and `Owner`. Any other target is a plain field. */
export async function resolveLookup(
  org: OrgReader,
  object: ObjectDescribe,
  target: string,
): Promise<Lookup | undefined> {
  const [, relationship, type, byName] = /^(\w+)(?::(\w+))?\.(\w+)$/.exec(target) ?? [];
  if (target.toLowerCase() === 'owner')
    return ownerLookup(org, lookupOf(object, target), ['Email', 'Username', 'Name']);
  if (!relationship || !byName) return undefined;
  const field = lookupOf(object, relationship);
  if (field.name === 'OwnerId' && !type) return ownerLookup(org, field, [byName]);
  const types = field.referenceTo.filter((name) => !type || name.toLowerCase() === type.toLowerCase());
  const [parentName, other] = types;
  if (!parentName || other) {
    const example = `${field.relationshipName}:${field.referenceTo[0]}.${byName}`;
    throw unsound(`${target} does not say which object the parent is.`, `Name one that fits, as in ${example}.`);
  }
  if (parentName === 'RecordType') return recordTypeLookup(object, field);
  const parent = await org.describe(parentName);
  return parentLookup(field, parent, searchable(parent, byName));
}

function searchable(parent: ObjectDescribe, name: string): FieldDescribe {
  const field = fieldOf(parent, name);
  if (field.filterable) return field;
  throw unsound(`A ${parent.name} cannot be found by ${field.name}.`, 'Use its name or an external id.');
}

function indexed(by: FieldDescribe, entries: [Value, Parent][]): Map<string, Parent[]> {
  const index = new Map<string, Parent[]>();
  for (const [value, parent] of entries) {
    const key = matchText(by, value);
    const parents = index.get(key) ?? [];
    // Two are enough to show that a name is not unique.
    if (parents.length < 2 && parents[0]?.id !== parent.id) index.set(key, [...parents, parent]);
  }
  return index;
}

function parentLookup(field: FieldDescribe, parent: ObjectDescribe, by: FieldDescribe): Lookup {
  return {
    field,
    by,
    what: `${parent.label} by ${by.label}`,
    ...(field.referenceTo.length === 1 && { namePath: `${field.relationshipName}.${by.name}` }),
    reads: [{ object: parent.name, operations: ['read'], fields: [by.name] }],
    async find(org, values) {
      const records = await readRecords(org, { object: parent.name, fields: [by.name], by: by.name, values });
      return indexed(
        by,
        records.map((record) => [record[by.name] as Value, { id: String(record.Id), name: String(record[by.name]) }]),
      );
    },
  };
}

function asText(field: FieldDescribe): FieldDescribe {
  return { ...field, type: 'string', length: 255, caseSensitive: false };
}

/** Names repeat from object to object, so only this object's own record types count. */
function recordTypeLookup({ recordTypeInfos }: ObjectDescribe, field: FieldDescribe): Lookup {
  const by = asText(field);
  const entries = recordTypeInfos
    .filter(({ available, master }) => available && !master)
    .flatMap(({ recordTypeId: id, name, developerName }) =>
      [name, developerName].map((each): [Value, Parent] => [each, { id, name }]),
    );
  return { field, by, what: 'record type', reads: [], find: async () => indexed(by, entries) };
}

/** An active user by any of `userFields` or, where queues can own the object, a queue by its name or address. */
async function ownerLookup(reader: OrgReader, field: FieldDescribe, userFields: string[]): Promise<Lookup> {
  const user = await reader.describe('User');
  const searched = userFields.map((name) => searchable(user, name).name);
  const withQueues = field.referenceTo.includes('Group');
  const by = asText(field);
  const users = async (org: OrgReader, name: string, values: Value[]): Promise<[Value, Parent][]> => {
    const records = await readRecords(org, { object: 'User', fields: [name, 'Name', 'IsActive'], by: name, values });
    return records
      .filter(({ IsActive }) => IsActive)
      .map((record) => [record[name] as Value, { id: String(record.Id), name: String(record.Name) }]);
  };
  const ids = (values: Value[]): [Value, Parent][] =>
    values.filter(isId).flatMap((id) => (/^(005|00G)/.test(id) ? [[id, { id: longId(id), name: id }]] : []));
  return {
    field,
    by,
    what: withQueues ? 'active user or queue' : 'active user',
    namePath: 'Owner.Name',
    reads: [
      { object: 'User', operations: ['read'], fields: [...new Set([...searched, 'Name', 'IsActive'])] },
      ...(withQueues ? [{ object: 'Group', operations: ['read' as const], fields: [...QUEUE_FIELDS, 'Type'] }] : []),
    ],
    async find(org, values) {
      const found = await Promise.all([
        ...searched.map((name) => users(org, name, values)),
        withQueues ? queues(org) : [],
      ]);
      return indexed(by, [...found.flat(), ...ids(values)]);
    },
  };
}

const QUEUE_FIELDS = ['Name', 'DeveloperName', 'Email'];

async function queues(org: OrgReader): Promise<[Value, Parent][]> {
  const records = await queryAllPages(org, `SELECT Id, ${QUEUE_FIELDS.join(', ')} FROM Group WHERE Type = 'Queue'`);
  return records.flatMap((queue) =>
    QUEUE_FIELDS.filter((name) => queue[name]).map((name): [Value, Parent] => [
      queue[name] as Value,
      { id: String(queue.Id), name: String(queue.Name) },
    ]),
  );
}
