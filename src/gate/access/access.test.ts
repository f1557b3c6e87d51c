import { describe, expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { csvOf, importer } from '../../../test/support/imports.ts';

const harness = useHarness();
const READ = { operations: ['read'] };
const ALL = { operations: ['read', 'create', 'update', 'delete'] };

/** Saves the agent `test`. A tool is a built-in's name, or a definition. */
async function agent(access, tools, more = {}) {
  const defined = tools.filter((tool) => tool.tool).map((tool) => ({ description: 'For a test.', ...tool }));
  const names = tools.map((tool) => tool.tool ?? tool);
  const documents = [...defined, { agent: 'test', audience: 'everyone', tools: names, access, ...more }];
  await harness.apply(documents.map((document) => JSON.stringify(document)).join('\n---\n'));
  return harness.as('admin');
}

const one = async (soql) => (await harness.query(`${soql} LIMIT 1`))[0];
const create = async (object, values) => (await harness.write('POST', `/sobjects/${object}`, values)).id;
const patch = (object, id, values) => harness.write('PATCH', `/sobjects/${object}/${id}`, values);
const codeOf = async (call) => (await call).error?.code;

describe('reads', () => {
  test('a closed parent is blank and matches nothing, while an open or missing one behaves as usual', async () => {
    const open = await create('Account', { Name: 'Open', Industry: 'Banking' });
    const closed = await create('Account', { Name: 'Closed', Industry: 'Energy' });
    for (const [LastName, AccountId] of Object.entries({ Q1: open, Q2: closed, Q3: null })) {
      await create('Contact', { LastName, AccountId });
    }
    const Account = { ...READ, fields: ['Name'], where: "Industry = 'Banking'" };
    const user = await agent({ Contact: READ, Account }, ['query_records']);
    async function rows(where) {
      const soql = `SELECT LastName, Account.Name FROM Contact WHERE LastName LIKE 'Q_' ${where} ORDER BY LastName`;
      const call = await user.call('query_records', { soql });
      return call.text.split('\n').slice(2);
    }
    expect(await rows('')).toEqual(['Q1\tOpen', 'Q2\t', 'Q3\t']);
    expect(await rows("AND Account.Name IN ('Open', 'Closed')")).toEqual(['Q1\tOpen']);
    expect(await rows('AND Account.Name = null')).toEqual(['Q3\t']);
  });

  test('a warm read takes one request, and queries of one shape keep their own values', async () => {
    const user = await agent({ Case: { ...READ, where: "Origin != 'Phone'" } }, ['query_records']);
    for (const status of ['New', 'Closed', 'Working']) {
      const call = await user.call('query_records', { soql: `SELECT Id FROM Case WHERE Status = '${status}'` });
      const { length } = await harness.query(`SELECT Id FROM Case WHERE Status = '${status}' AND Origin != 'Phone'`);
      expect(call.text).toMatch(new RegExp(`^${length} Case records`));
      if (status !== 'New') expect(call.orgRequests).toHaveLength(1);
    }
  });

  test('a mask holds on the pages that the org sends later, and a cursor ends with its agent version', async () => {
    for (let batch = 0; batch < 2; batch++) {
      const records = Array(130).fill({ attributes: { type: 'Contact' }, LastName: 'Paged', Title: 'secret' });
      await harness.write('POST', '/composite/sobjects', { records });
    }
    const user = await agent({ Contact: { ...READ, masked: ['Title'] } }, ['query_records']);
    const soql = "SELECT Title FROM Contact WHERE LastName = 'Paged'";
    const pages = [await user.call('query_records', { soql })];
    while (pages.length < 6) pages.push(await user.call('query_records', { soql, cursor: pages.at(-1).id }));
    expect(pages.flatMap(({ text }) => text.split('\n').slice(2))).toEqual(Array(260).fill('(masked)'));
    await agent({ Contact: { ...READ, fields: ['LastName'] } }, ['query_records']);
    expect(await codeOf(user.call('query_records', { soql, cursor: pages[0].id }))).toBe('invalid_cursor');
  });

  test('formulas and derived fields close with any hidden field, unless listed', async () => {
    const ask = async (rule, field) => {
      const user = await agent({ Opportunity: { ...READ, ...rule } }, ['query_records']);
      return (await user.call('query_records', { soql: `SELECT ${field} FROM Opportunity` })).status;
    };
    expect(await ask({}, 'Net_Amount__c')).toBe('succeeded');
    expect(await ask({ masked: ['Amount'] }, 'Net_Amount__c')).toBe('refused');
    expect(await ask({ masked: ['StageName'] }, 'IsWon')).toBe('refused');
    expect(await ask({ masked: ['Amount'], fields: ['Net_Amount__c'] }, 'Net_Amount__c')).toBe('succeeded');
  });

  test('describes and suggestions name nothing closed', async () => {
    const tools = ['list_objects', 'describe_object', 'query_records', 'get_picklist_values'];
    const user = await agent({ Account: { ...READ, fields: ['Name'] } }, tools);
    const calls = await Promise.all([
      user.call('list_objects'),
      user.call('describe_object', { object: 'Account' }),
      user.call('describe_object', { object: 'Contac' }),
      user.call('query_records', { soql: 'SELECT Industr FROM Account' }),
      user.call('get_picklist_values', { object: 'Account', field: 'Industr' }),
    ]);
    expect(calls.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'refused', 'refused', 'refused']);
    expect(calls.map(({ text }) => text).join()).not.toMatch(/Contact|Industry/);
  });

  test("a rule on a field that the user cannot read closes the object's rows", async () => {
    await agent({ Account: { ...READ, where: 'AnnualRevenue > 0' } }, ['query_records']);
    const call = harness.as('viewer').call('query_records', { soql: 'SELECT Name FROM Account' });
    expect(await codeOf(call)).toBe('outside_access');
  });
});

test('what cannot be narrowed is withheld unless it is named', async () => {
  const flow = { tool: 'summary', kind: 'flow', flow: 'Account_Summary' };
  const leads = { tool: 'leads', kind: 'soql-template', query: 'SELECT Name FROM Lead' };
  const tools = ['run_report', 'search_records', flow, leads, 'post_to_chatter', 'get_record'];
  const access = { Account: { ...READ, fields: ['Name'], where: "Industry = 'Banking'" } };
  const withheld = async (more) => (await (await agent(access, tools, more)).offer()).withheld.map(({ tool }) => tool);
  expect(await withheld({})).toEqual(['run_report', 'search_records', 'summary', 'leads', 'post_to_chatter']);
  expect(await codeOf(harness.as('admin').call('run_report', { report: 'x' }))).toBe('outside_access');
  expect(await withheld({ beyondAccess: ['search_records', 'summary', 'leads'] })).toEqual([
    'run_report',
    'leads',
    'post_to_chatter',
  ]);
  await create('Account', { Name: 'Zebra open', Industry: 'Banking' });
  await create('Account', { Name: 'Zebra closed', Industry: 'Energy' });
  const { text } = await harness.as('admin').call('search_records', { text: 'Zebra' });
  expect(text.match(/Zebra \w+/g)).toEqual(['Zebra open']);
});

describe('writes', () => {
  const WEB = { Case: { ...ALL, where: "Origin = 'Web'" } };
  const update = (user, object, record) => user.call('update_records', { object, records: [record] });

  test('a record must match the row rule before and after', async () => {
    const user = await agent(WEB, ['update_records', 'create_records']);
    const [web, phone] = [await create('Case', { Origin: 'Web' }), await create('Case', { Origin: 'Phone' })];
    const make = (values) => user.call('create_records', { object: 'Case', records: [{ Subject: 'x', ...values }] });
    expect(await codeOf(update(user, 'Case', { Id: phone, Origin: 'Web' }))).toBe('record_not_found');
    expect(await codeOf(update(user, 'Case', { Id: web, Origin: 'Phone' }))).toBe('record_not_allowed');
    expect(await codeOf(make({}))).toBe('record_not_allowed');
    expect((await user.approve(await make({ Origin: 'Web' }))).status).toBe('succeeded');
    expect((await user.approve(await update(user, 'Case', { Id: web, Subject: 'x' }))).status).toBe('succeeded');
  });

  test('a write to what a rule field is worked out from is refused', async () => {
    const user = await agent({ Case: { ...ALL, where: 'IsClosed = false' } }, ['update_records']);
    const Id = await create('Case', { Status: 'New' });
    expect(await codeOf(update(user, 'Case', { Id, Status: 'Closed' }))).toBe('record_not_allowed');
    expect((await update(user, 'Case', { Id, Subject: 'x' })).status).toBe('pending');
  });

  test('a held call goes stale when its record leaves the rule, or the access changes', async () => {
    const user = await agent(WEB, ['update_records']);
    const [first, second] = [await create('Case', { Origin: 'Web' }), await create('Case', { Origin: 'Web' })];
    const held = await Promise.all([first, second].map((Id) => update(user, 'Case', { Id, Subject: 'x' })));
    await patch('Case', first, { Origin: 'Phone' });
    expect((await user.approve(held[0])).status).toBe('stale');
    await agent({ Case: { ...ALL, fields: ['Status'] } }, ['update_records']);
    expect(await user.approve(held[1])).toMatchObject({ status: 'stale', error: { code: 'access_changed' } });
  });

  test('a masked field can be written and mailed to, and only the card shows its value', async () => {
    const user = await agent({ Contact: { ...ALL, masked: ['Email'] } }, ['update_records', 'send_email']);
    const Id = await create('Contact', { LastName: 'Vega', Email: 'old@example.com' });
    const mail = await user.act('send_email', { recipient_ids: [Id], subject: 'Hi', body: 'Hello' });
    const change = await user.approve(await update(user, 'Contact', { Id, Email: 'new@example.com' }));
    for (const { status, text, card } of [mail, change]) {
      expect(status, text).toBe('succeeded');
      expect(text).not.toContain('old@');
      expect(JSON.stringify(card)).toContain('old@example.com');
    }
  });

  test("another agent's open call for the same change does not lend its words", async () => {
    const Id = await create('Contact', { LastName: 'Vega' });
    await agent(undefined, ['update_records'], { agent: 'wide' });
    const first = await update(harness.as('admin', { agent: 'wide' }), 'Contact', { Id, Title: 'x' });
    const user = await agent({ Contact: { ...ALL, masked: ['LastName'] } }, ['update_records']);
    const second = await update(user, 'Contact', { Id, Title: 'x' });
    expect(first.text).toContain('Vega');
    expect([second.error?.code, second.text.includes('Vega')]).toEqual(['already_open', false]);
  });

  test('closing the opt-out field is no way round it', async () => {
    const user = await agent({ Contact: { ...READ, fields: ['Name', 'Email'] } }, ['send_email']);
    const id = await create('Contact', { LastName: 'Vega', Email: 'v@example.com', HasOptedOutOfEmail: true });
    expect(await codeOf(user.call('send_email', { recipient_ids: [id], subject: 'a', body: 'b' }))).toBe(
      'outside_access',
    );
  });

  test('posts, activities and submissions need an open record and the operation', async () => {
    const only = { operations: ['create'] };
    const tools = ['post_to_chatter', 'log_activity', 'submit_for_approval'];
    const user = await agent({ ...WEB, Opportunity: READ, FeedItem: only, Task: only }, tools);
    const [web, phone] = [await create('Case', { Origin: 'Web' }), await create('Case', { Origin: 'Phone' })];
    const post = (record_id) => user.call('post_to_chatter', { record_id, text: 'Hi' });
    const log = (id) => user.act('log_activity', { type: 'task', record_ids: [id], subject: 'Hi' });
    expect([await codeOf(post(phone)), await codeOf(log(phone))]).toEqual(['record_not_found', 'record_not_found']);
    expect((await log(web)).status).toBe('succeeded');
    const held = await post(web);
    await patch('Case', web, { Origin: 'Phone' });
    expect((await user.approve(held)).status).toBe('stale');
    const { Id } = await one('SELECT Id FROM Opportunity');
    expect(await codeOf(user.call('submit_for_approval', { record_id: Id }))).toBe('outside_access');
  });

  test('a delete may cascade only into records that the agent may delete', async () => {
    const AccountId = await create('Account', { Name: 'Doomed' });
    await create('Contact', { LastName: 'Child', AccountId });
    const remove = async (Contact) =>
      (await agent({ Account: ALL, Contact }, ['delete_records'])).call('delete_records', { ids: [AccountId] });
    for (const Contact of [undefined, READ, { ...ALL, where: "LastName = 'Other'" }]) {
      expect(await codeOf(remove(Contact))).toBe('outside_access');
    }
    expect(JSON.stringify((await remove({ ...ALL, fields: ['Name'] })).card.notes)).toContain('Contacts');
  });

  test("Salesforce's message about a closed record does not reach the model", async () => {
    const closed = await create('Account', { Name: 'Closed', External_Id__c: 'K-1' });
    const user = await agent({ Account: { ...ALL, where: "Name != 'Closed'" } }, ['create_records', 'upsert_records']);
    const args = { object: 'Account', records: [{ Name: 'New', External_Id__c: 'K-1' }] };
    const call = await user.act('create_records', args);
    expect(call.error.code).toBe('DUPLICATE_VALUE');
    expect(JSON.stringify(call)).not.toContain(closed.slice(0, 15));
    expect(await codeOf(user.call('upsert_records', { ...args, key: 'External_Id__c' }))).toBe('key_taken');
  });

  test('an import rejects rows outside the rule and keys of closed rows, and sends the rest', async () => {
    const closed = await create('Contact', { LastName: 'Hidden', Email: 'p0@example.com', Department: 'Legal' });
    const { Name: campaign } = await one('SELECT Name FROM Campaign');
    const columns = { Last: 'LastName', Email: 'Email', Department: 'Department' };
    const settings = { object: 'Contact', operation: 'upsert', matchKey: 'Email', columns, campaign };
    const access = { Contact: { ...ALL, where: "Department = 'Sales'" }, Campaign: READ, CampaignMember: ALL };
    await agent(access, [{ tool: 'people', kind: 'file-mapping', ...settings }]);
    const user = importer(harness);
    const row = (n) => `Row${n},p${n}@example.com,${n === 1 ? 'Legal' : 'Sales'}`;
    const call = await user.run('people', csvOf('Last,Email,Department', 205, row));
    expect(call.card.counts, call.text).toMatchObject({ create: 203, rejected: 2 });
    expect(JSON.stringify(call)).not.toMatch(new RegExp(`Hidden|${closed}`));
    const members = await harness.query(
      "SELECT Contact.LastName FROM CampaignMember WHERE Contact.LastName LIKE 'Row%'",
    );
    const names = Array.from({ length: 203 }, (_, n) => `Row${n + 2}`);
    expect(members.map(({ Contact }) => Contact.LastName).sort()).toEqual(names.sort());
    expect((await user.rows(call, 'rejected')).map(({ Last }) => Last)).toEqual(['Row0', 'Row1']);
  });
});

test('apply checks access against the org, with line and fix', async () => {
  const text = `agent: test
access:
  Acount: { operations: [read] }
  Case:
    operations: [read]
    fields: [Subjet]
    where: Origen = 'Web'
  Opportunity: { operations: [read, update], where: Net_Amount__c < 5 }
`;
  const { errors } = await harness.apply(text).catch((error) => error);
  expect(errors.map(({ line, fix }) => [line, fix])).toEqual([
    [3, expect.stringContaining('Account')],
    [6, expect.stringContaining('Subject')],
    [7, expect.stringContaining('Origin')],
    [8, expect.stringContaining('made from')],
  ]);
});

test('apply warns of just the assigned tools that access withholds', async () => {
  const template = (tool, field) =>
    `{ tool: ${tool}, kind: soql-template, description: For a test., query: SELECT ${field} FROM Case }\n---\n`;
  const tools = ['subjects', 'origins', 'run_report', 'delete_records', 'get_record'];
  const access = { Case: { ...READ, fields: ['Subject'] } };
  const text = template('subjects', 'Subject') + template('origins', 'Origin');
  const { warnings } = await harness.apply(text + JSON.stringify({ agent: 'test', tools, access }));
  const warned = warnings.flatMap(({ message }) => /withholds (\w+)/.exec(message)?.[1] ?? []);
  expect(warned).toEqual(['origins', 'run_report', 'delete_records']);
  expect((await harness.as('admin').offer()).withheld.map(({ tool }) => tool)).toEqual(warned);
});
