import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useChat } from '../../../test/support/chat.ts';

const rig = useChat('');
const { harness } = rig;

const MARKER = 'zqx';

/** The text fields that markers go in, the other fields that a policy may list, and row rules with their meaning. */
const OBJECTS = {
  Account: {
    texts: ['Name', 'BillingCity', 'Website'],
    others: ['Industry', 'OwnerId'],
    rules: {
      'NumberOfEmployees > 1': (row) => row.NumberOfEmployees > 1,
      'NumberOfEmployees != 2': (row) => row.NumberOfEmployees !== 2,
    },
  },
  Contact: {
    texts: ['LastName', 'FirstName', 'Title'],
    others: ['AccountId', 'Salutation', 'ReportsToId'],
    rules: { "Department = 'a' OR Department = null": (row) => row.Department !== 'b' },
  },
  Case: {
    texts: ['Subject', 'SuppliedName'],
    others: ['AccountId', 'ContactId', 'OwnerId'],
    rules: { "Origin != 'Phone'": (row) => row.Origin !== 'Phone' },
  },
  Task: {
    texts: ['Subject'],
    others: ['WhoId', 'WhatId'],
    rules: { "Priority = 'High'": (row) => row.Priority === 'High' },
  },
};
const RULE_FIELDS = { Account: 'NumberOfEmployees', Contact: 'Department', Case: 'Origin', Task: 'Priority' };
const RULE_VALUES = {
  Account: [1, 2, null, 3],
  Contact: ['a', 'b', null],
  Case: ['Phone', 'Web'],
  Task: ['High', 'Low'],
};

const PATHS = {
  Account: ['Name', 'BillingCity', 'Website', 'Industry', 'Owner.Name'],
  Contact: ['Name', 'FirstName', 'LastName', 'Title', 'Account.Name', 'account.billingcity', 'ReportsTo.Title'],
  Case: ['Subject', 'SuppliedName', 'Account.Website', 'Contact.Name', 'Contact.Account.Name', 'Owner.Name'],
  Task: ['Subject', 'Who.Name', 'Who.LastName', 'What.Name', 'What.Type'],
};

const mostly = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 8 });
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const policies = fc.record(
  Object.fromEntries(
    Object.entries(OBJECTS).map(([name, { texts, others, rules }]) => [
      name,
      mostly(
        fc.record({
          operations: fc.constant(['read', 'update']),
          fields: sometimes(fc.subarray([...texts, ...others], { minLength: others.length })),
          masked: sometimes(fc.subarray(texts, { maxLength: 1 })),
          where: fc.option(fc.constantFrom(...Object.keys(rules)), { nil: undefined, freq: 3 }),
        }),
      ),
    ]),
  ),
);

const pathOf = (object) => fc.constantFrom(...PATHS[object]);

function filterOf(object) {
  const check = fc.constantFrom("LIKE '%zqx%'", "LIKE '%zqxa%'", '= null', '!= null', "> 'zqxb'", "!= 'zqxa0'");
  const one = fc.tuple(pathOf(object), check).map((parts) => parts.join(' '));
  const two = fc.tuple(one, fc.constantFrom('OR', 'AND'), one).map((parts) => parts.join(' '));
  return fc.oneof(
    one,
    two,
    one.map((filter) => `NOT ${filter}`),
  );
}

const built = (parts, build) => fc.tuple(...parts).map((values) => build(...values));
const objects = (arbitraryFor) => fc.constantFrom(...Object.keys(OBJECTS)).chain(arbitraryFor);

const queries = fc.oneof(
  objects((o) => built([pathOf(o)], (path) => `SELECT Id, ${path} FROM ${o} ORDER BY Id`)),
  objects((o) => built([pathOf(o)], (path) => `select x.${path} from ${o} x order by x.Id limit 200`)),
  objects((o) => built([filterOf(o)], (filter) => `SELECT Id FROM ${o} WHERE ${filter} ORDER BY Id`)),
  objects((o) => built([filterOf(o)], (filter) => `SELECT COUNT() FROM ${o} WHERE ${filter}`)),
  objects((o) => built([pathOf(o)], (path) => `SELECT Id FROM ${o} ORDER BY ${path}, Id LIMIT 9`)),
  objects((o) => built([pathOf(o)], (path) => `SELECT ${path} g, COUNT(Id) FROM ${o} GROUP BY ${path}`)),
  objects((o) => built([pathOf(o)], (path) => `SELECT MAX(${path}) FROM ${o}`)),
  objects((o) => built([pathOf(o)], (p) => `SELECT COUNT(Id) FROM ${o} GROUP BY Id HAVING MIN(${p}) > 'zqxb'`)),
  objects((o) => fc.constant(`SELECT FIELDS(ALL) FROM ${o} ORDER BY Id LIMIT 20`)),
  built([pathOf('Case')], (path) => `SELECT Id, (SELECT ${path} FROM Cases ORDER BY Id) FROM Account ORDER BY Id`),
  built([filterOf('Contact')], (f) => `SELECT Id, (SELECT Id FROM Contacts WHERE ${f}) FROM Account ORDER BY Id`),
  built([filterOf('Case')], (f) => `SELECT Id FROM Account WHERE Id IN (SELECT AccountId FROM Case WHERE ${f})`),
  built([filterOf('Account')], (f) => `SELECT Id FROM Case WHERE AccountId NOT IN (SELECT Id FROM Account WHERE ${f})`),
  built([pathOf('Account')], (path) => `SELECT Id, TYPEOF What WHEN Account THEN ${path} END FROM Task`),
  built([pathOf('Contact')], (path) => `SELECT Id, TYPEOF Who WHEN Contact THEN ${path} END FROM Task`),
  fc.constantFrom('SELECT BillingAddress FROM Account', 'SELECT TYPEOF What WHEN Case THEN Id ELSE Name END FROM Task'),
);

/** Calls of every other tool, on the record at some position. */
const otherCalls = (rows, at) => {
  const id = (object) => rows[object][at % rows[object].length].Id;
  return [
    ...Object.keys(OBJECTS).map((object) => ['get_record', { id: id(object) }]),
    ['get_related_records', { id: id('Account'), relationship: 'Contacts' }],
    ['search_records', { text: `${MARKER}a0` }],
    ['describe_object', { object: 'Contact' }],
    ['update_records', { object: 'Contact', records: [{ Id: id('Contact'), Title: 'x', AccountId: id('Account') }] }],
    ['update_records', { object: 'Task', records: [{ Id: id('Task'), WhoId: null, WhatId: null }] }],
    ['update_records', { object: 'Case', records: [{ Id: id('Case'), ContactId: null }] }],
  ];
};

const PROMPT = '{{record.Subject}} {{record.Account.Name}} {{record.Contact.Name}} {{record.Contact.Account.Website}}';
const TOOLS = [
  'query_records',
  'get_record',
  'get_related_records',
  'search_records',
  'describe_object',
  'update_records',
];

async function update(object, changes) {
  const records = changes.map((change) => ({ attributes: { type: object }, ...change }));
  await harness.write('PATCH', '/composite/sobjects', { allOrNone: true, records });
}

/** Spreads the rules' fields over the demo's records, so that each rule closes some and leaves some. */
async function arrange() {
  harness.org.reset();
  const rows = {};
  for (const [object, field] of Object.entries(RULE_FIELDS)) {
    const values = RULE_VALUES[object];
    const found = await harness.query(`SELECT Id FROM ${object} ORDER BY Id`);
    rows[object] = found.map(({ Id }, index) => ({ Id, [field]: values[index % values.length] }));
    await update(object, rows[object]);
  }
  return rows;
}

const isOpenRow = (object, rule, row) => Boolean(rule) && (!rule.where || OBJECTS[object].rules[rule.where](row));

/** Open values are plain. Closed ones hold the marker; masked ones differ only in a card, so they get one of their own. */
async function plant(access, rows, world) {
  for (const [object, { texts }] of Object.entries(OBJECTS)) {
    const rule = access[object];
    const valueFor = (row, index, field) => {
      const ending = world === 'a' ? `a${index}` : `c${99 - index}`;
      if (isOpenRow(object, rule, row) && rule.masked?.includes(field)) return `masked-${MARKER}${ending}`;
      if (isOpenRow(object, rule, row) && (rule.fields?.includes(field) ?? true)) return `open${field}${index}`;
      return world === 'a' || /Name$/.test(field) || index % 2 ? MARKER + ending : null;
    };
    const changes = rows[object].map((row, index) => ({
      Id: row.Id,
      ...Object.fromEntries(texts.map((field) => [field, valueFor(row, index, field)])),
    }));
    await update(object, changes);
  }
}

const timeless = (text) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+(Z|\+0000)/g, 'TIME');

/** What the model reads of each call, and of its further pages. */
async function answers(calls) {
  const user = harness.as('admin');
  const texts = [];
  for (const [tool, args] of calls) {
    for (let cursor: string | undefined = ''; cursor !== undefined; ) {
      const call = await user.call(tool, { ...args, ...(cursor && { cursor }) });
      const { card, text, error } = call;
      expect(error?.code ?? '', text).not.toMatch(/internal_error|MALFORMED/);
      expect(JSON.stringify([text, error]), JSON.stringify(args)).not.toContain(MARKER);
      expect(JSON.stringify(card ?? '').replaceAll(`masked-${MARKER}`, '')).not.toContain(MARKER);
      if (call.status === 'pending') await user.deny(call);
      texts.push([JSON.stringify(args), timeless(text.replaceAll(call.id, 'ID'))]);
      cursor = text.includes(`cursor "${call.id}"`) ? call.id : undefined;
    }
  }
  return texts;
}

async function expectOpenData(access, rows) {
  for (const [object, rule] of Object.entries(access).filter(([, rule]) => rule)) {
    const fields = OBJECTS[object].texts.filter((f) => (rule.fields?.includes(f) ?? true) && !rule.masked?.includes(f));
    const soql = `SELECT ${['Id', ...fields]} FROM ${object} ORDER BY Id LIMIT 200`;
    const { text } = await harness.as('admin').call('query_records', { soql });
    const expected = rows[object].flatMap((row, index) =>
      isOpenRow(object, rule, row) ? [row.Id.slice(0, 15), ...fields.map((f) => `open${f}${index}`)].join('\t') : [],
    );
    expect(text.split('\n').slice(2)).toEqual(expected);
  }
}

async function modelRequest(recordId) {
  rig.model.script({ text: 'Hello.' });
  const { say, rebuilt } = rig.open();
  return JSON.stringify(await rebuilt((await say('Hello', { recordId })).id));
}

test('closed data reaches no result, card, error or model request, and changes no answer', async () => {
  const rows = await arrange();
  const batches = fc.array(queries, { minLength: 24, maxLength: 24 });
  let [asked, answered] = [0, 0];
  await fc.assert(
    fc.asyncProperty(policies, batches, fc.nat(99), async (access, soqls, at) => {
      await harness.apply(JSON.stringify({ agent: 'test', prompt: PROMPT, tools: TOOLS, access }));
      const calls = [...soqls.map((soql) => ['query_records', { soql }]), ...otherCalls(rows, at)];
      await plant(access, rows, 'a');
      const first = await answers(calls);
      const request = await modelRequest(rows.Case[at % rows.Case.length].Id);
      expect(request).toContain('looking at the Case');
      expect(request).not.toContain(MARKER);
      await plant(access, rows, 'b');
      expect(await answers(calls)).toEqual(first);
      await expectOpenData(access, rows);
      asked += first.length;
      answered += first.filter(([, text]) => !/^\w+ \(\w+\):/.test(text)).length;
    }),
    { numRuns: Number(process.env.REINS_TEST_RUNS ?? 8), endOnFailure: true },
  );
  // Refusing everything would pass most of the above.
  expect(answered / asked).toBeGreaterThan(0.25);
}, 600_000);
