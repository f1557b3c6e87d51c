import { describe, expect, test } from 'vitest';
import { useOrgApi } from '../support/org-api.ts';
import { readJsonFiles } from './data.ts';

const { admin } = useOrgApi();

const TYPE_KEYS = ['type', 'nillable', 'filterable', 'sortable', 'groupable', 'relationshipName'];
const FULL_KEYS =
  `createable updateable defaultedOnCreate permissionable restrictedPicklist idLookup nameField calculated
  autoNumber unique externalId precision scale length label`.split(/\s+/);
const OBJECT_KEYS = ['keyPrefix', 'createable', 'updateable', 'deletable', 'undeletable', 'searchable', 'feedEnabled'];

const ours = async (name) => (await admin.send('GET', `/sobjects/${name}/describe`)).body;
const isStandard = ({ name, fields }) => fields && !name.endsWith('__c');

/** Picklists grew from 40 to 255 characters between the recorded versions, so their length is not compared. */
function differences(recorded, actual, keys) {
  return keys
    .filter((key) => !(key === 'length' && recorded.type === 'picklist'))
    .filter((key) => (actual[key] ?? null) !== (recorded[key] ?? null))
    .map((key) => `${recorded.name}.${key} is ${actual[key]}, recorded ${recorded[key]}`);
}

describe.each([
  ['describe', [...TYPE_KEYS, ...FULL_KEYS]],
  ['describe/reduced', TYPE_KEYS],
])('%s', (folder, keys) => {
  test.each(readJsonFiles(folder).filter(isStandard))(
    '$file agrees on every field that both have',
    async (recorded) => {
      const fields = new Map((await ours(recorded.name)).fields.map((field) => [field.name, field]));
      const shared = recorded.fields.filter(({ name }) => fields.has(name) && !name.endsWith('__c'));
      expect(shared.length).toBeGreaterThan(fields.size * 0.8);
      expect(shared.flatMap((field) => differences(field, fields.get(field.name), keys))).toEqual([]);
    },
  );
});

test.each(readJsonFiles('describe').filter(isStandard))(
  '$file agrees on children, and on what is required',
  async (recorded) => {
    const actual = await ours(recorded.name);
    const required = ({ fields }) =>
      fields
        .filter((field) => field.createable && !field.nillable && !field.defaultedOnCreate)
        .map(({ name }) => name)
        .sort();
    expect(required(actual)).toEqual(required(recorded));

    const nameOf = (child) => `${child.childSObject}.${child.field}`;
    const found = recorded.childRelationships.flatMap((child) => {
      const match = actual.childRelationships.find((each) => nameOf(each) === nameOf(child));
      return match
        ? differences({ ...child, name: nameOf(child) }, match, [
            'relationshipName',
            'cascadeDelete',
            'restrictedDelete',
          ])
        : [];
    });
    expect(found).toEqual([]);
  },
);

test('objects agree with the global describe', async () => {
  const { sobjects } = readJsonFiles('describe').find(({ file }) => file === '_global.json');
  const actual = new Map((await admin.send('GET', '/sobjects')).body.sobjects.map((object) => [object.name, object]));
  const shared = sobjects.filter(({ name }) => actual.has(name));
  expect(shared.length).toBeGreaterThan(30);
  // Objects that mirror the project's files are read-only here, so only their prefixes can agree.
  const keysOf = ({ name }) => (actual.get(name).createable ? OBJECT_KEYS : ['keyPrefix']);
  expect(shared.flatMap((object) => differences(object, actual.get(object.name), keysOf(object)))).toEqual([]);
});
