import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';

const h = useHarness({
  definitions: `
agent: test
tools: [create_records, update_records, delete_records]
budgets: { recordsWrittenPerDay: 1000000 }`,
});

/** Values that Salesforce stores in another spelling than it is given, and the lookups with their targets. */
const OBJECTS = {
  Account: {
    name: 'Name',
    values: { Description: [null, ' a\r\nb ', 'c'], AnnualRevenue: [null, 10.456, 7], Industry: [null, 'Energy'] },
    lookups: { ParentId: 'Account' },
  },
  Contact: {
    name: 'LastName',
    values: { Email: [null, 'Mixed.Case@Example.com'], Title: ['', 'a\nb', '#N/A'], Birthdate: [null, '1990-02-03'] },
    lookups: { AccountId: 'Account', ReportsToId: 'Contact' },
  },
  Case: {
    name: 'Subject',
    values: { Priority: ['High', 'low'], IsEscalated: [true, false] },
    lookups: { ContactId: 'Contact' },
  },
  Task: {
    name: 'Subject',
    values: { ReminderDateTime: [null, '2027-03-01T09:30:15.789+02:00'] },
    lookups: { WhatId: 'Account' },
  },
};
const NAMES = Object.keys(OBJECTS);

const write = fc.record({
  operation: fc.constantFrom('create', 'update', 'update', 'delete'),
  object: fc.constantFrom(...NAMES),
  target: fc.nat(5),
  fields: fc.array(fc.tuple(fc.nat(7), fc.nat(5)), { minLength: 1, maxLength: 3 }),
});

const pick = (list, at) => list[at % list.length];
let made = 0;

function valuesFor({ object, fields }, pool) {
  const { values, lookups } = OBJECTS[object];
  const links = Object.entries(lookups).map(([field, parent]) => [field, [null, ...pool[parent]]]);
  const choices = [...Object.entries(values), ...links, ...links];
  return Object.fromEntries(
    fields.map(([field, value]) => [pick(choices, field)[0], pick(pick(choices, field)[1], value)]),
  );
}

/** Two records of each object, linked to each other, that the writes can hit. */
async function seed() {
  const pool = {};
  for (const object of NAMES) {
    const { name, lookups } = OBJECTS[object];
    const records = [0, 1].map((at) => ({
      attributes: { type: object },
      [name]: `Seed ${made++}`,
      ...Object.fromEntries(Object.entries(lookups).map(([field, parent]) => [field, pool[parent]?.[at]])),
    }));
    pool[object] = (await h.write('POST', '/composite/sobjects', { records })).map(({ id }) => id);
  }
  return pool;
}

async function snapshot() {
  const soqls = NAMES.map((object) => `SELECT FIELDS(ALL) FROM ${object} ORDER BY Id DESC LIMIT 20`);
  const system = /^(LastModified|SystemModstamp)/;
  const pages = await h.reader().queryEach(soqls);
  return pages.map(({ records }) =>
    records.map((record) => Object.entries(record).filter(([key]) => !system.test(key))),
  );
}

test('undoing random writes leaves the records as they were', async () => {
  const applied = { create: 0, update: 0, delete: 0 };
  const roundTrip = async (writes) => {
    h.org.reset();
    const pool = await seed();
    const before = await snapshot();
    for (const id of Object.values(pool).flat()) expect(JSON.stringify(before)).toContain(`"Id","${id}"`);
    const conversationId = `conversation-${made++}`;
    const admin = h.as('admin', { conversationId });
    for (const each of writes) {
      const { operation, object } = each;
      const [Id, values] = [pick(pool[object], each.target), valuesFor(each, pool)];
      const record = operation === 'create' ? { [OBJECTS[object].name]: `New ${made++}` } : { Id };
      const args = operation === 'delete' ? { ids: [Id] } : { object, records: [{ ...record, ...values }] };
      const call = await admin.act(`${operation}_records`, args);
      if (call.status !== 'succeeded') continue;
      applied[operation]++;
      if (operation === 'create') pool[object].unshift(/created \w+: (\w+)/.exec(call.text)[1]);
    }
    const held = await h.gate.undo({ userId: admin.id, channel: 'cli', target: { conversationId } });
    expect(held.card?.rejected ?? []).toEqual([]);
    if (held.status === 'pending') expect((await admin.approve(held)).text).toContain('succeeded: Undo');
    expect(await snapshot()).toEqual(before);
  };
  const numRuns = Number(process.env.REINS_TEST_RUNS ?? 8);
  await fc.assert(fc.asyncProperty(fc.array(write, { minLength: 1, maxLength: 14, size: 'max' }), roundTrip), {
    numRuns,
  });
  expect(Math.min(...Object.values(applied))).toBeGreaterThan(3);
}, 300_000);
