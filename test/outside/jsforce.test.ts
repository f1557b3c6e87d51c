import { Connection } from '@jsforce/jsforce-node';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';

let org;
const connect = (user = 'admin', options = {}) =>
  new Connection({ instanceUrl: org.url, accessToken: org.users[user].token, version: '66.0', ...options });

beforeAll(async () => {
  // jsforce would send even loopback requests through a proxy.
  for (const name of ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, undefined);
  org = await startPracticeOrg();
});
beforeEach(() => org.reset());
afterAll(() => {
  vi.unstubAllEnvs();
  return org.close();
});

test('identity, limits and describes', async () => {
  const connection = connect();
  expect(await connection.identity()).toMatchObject({
    user_id: org.users.admin.id,
    username: org.users.admin.username,
  });
  expect((await connection.limits()).DailyApiRequests.Remaining).toBeGreaterThan(0);
  expect(connection.limitInfo.apiUsage.used).toBe(2);
  expect((await connection.describeGlobal()).sobjects.map(({ name }) => name)).toContain('Machine__c');
  const fieldsFor = async (user) => (await connect(user).describe('Account')).fields.map(({ name }) => name);
  expect(await fieldsFor('admin')).toContain('AnnualRevenue');
  expect(await fieldsFor('viewer')).not.toContain('AnnualRevenue');
});

test('one record is created, read, updated, upserted and deleted', async () => {
  const accounts = connect().sobject('Account');
  const { id } = await accounts.create({ Name: "D'Água", External_Id__c: 'JS-1' });
  await accounts.update({ Id: id, Phone: '555 0100' });
  expect(await accounts.upsert({ External_Id__c: 'js-1', Site: 'Porto' }, 'External_Id__c')).toMatchObject({
    id,
    created: false,
  });
  expect(await accounts.retrieve(id)).toMatchObject({ Name: "D'Água", Phone: '555 0100', Site: 'Porto' });
  await accounts.destroy(id);
  await expect(accounts.retrieve(id)).rejects.toMatchObject({ errorCode: 'NOT_FOUND' });
  const { records } = await connect().query(`SELECT IsDeleted FROM Account WHERE Id = '${id}'`, { scanAll: true });
  expect(records).toMatchObject([{ IsDeleted: true }]);
});

test('collections report each row, and a long result is fetched page by page', async () => {
  const connection = connect();
  const contacts = connection.sobject('Contact');
  const rows = Array.from({ length: 2100 }, (_, number) => ({ LastName: `Paged ${number}`, Department: 'Paging' }));
  const created = await contacts.create([...rows, { FirstName: 'Nameless' }], { allowRecursive: true });
  expect(created.filter(({ success }) => !success)).toMatchObject([
    { errors: [{ statusCode: 'REQUIRED_FIELD_MISSING' }] },
  ]);

  const soql = "SELECT Id FROM Contact WHERE Department = 'paging'";
  expect(await connection.query(soql)).toMatchObject({ totalSize: 2100, done: false });
  const { records } = await connection.query(soql, { autoFetch: true, maxFetch: 5000 });
  expect(records.map(({ Id }) => Id)).toEqual(created.slice(0, -1).map(({ id }) => id));

  const [first, second] = records.map(({ Id }) => Id);
  await contacts.update([{ Id: first, Title: 'First' }]);
  await contacts.destroy([second]);
  expect(await contacts.retrieve([first, second], { fields: ['Title'] })).toMatchObject([{ Title: 'First' }, null]);
});

test("the query builder's SOQL runs, with all fields, children and a count", async () => {
  const accounts = connect('rep', { version: undefined }).sobject('Account');
  const [account] = await accounts
    .find({ Name: "O'Brien's Bakehouse" })
    .include('Contacts')
    .select('Name')
    .end()
    .limit(1);
  expect(account.BillingAddress.city).toBe('Dublin');
  expect(account.Contacts.records.length).toBeGreaterThan(0);
  expect(await accounts.count({ Name: { $like: "o'brien's bake%" } })).toBe(1);
});

test('refusals arrive with their codes', async () => {
  await expect(connect().query('SELECT Nope FROM Account')).rejects.toMatchObject({ errorCode: 'INVALID_FIELD' });
  await expect(connect().sobject('Account').create({})).rejects.toMatchObject({ errorCode: 'REQUIRED_FIELD_MISSING' });
  await expect(connect('admin', { accessToken: 'wrong' }).limits()).rejects.toMatchObject({
    errorCode: 'INVALID_SESSION_ID',
  });
});
