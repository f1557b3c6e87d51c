import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { connect } from './connection.ts';
import { resolvePath } from './fields.ts';
import { objectOfId } from './ids.ts';
import { readRecords } from './records.ts';
import { parseCondition } from './soql/condition.ts';
import { quote } from './soql/literals.ts';

let practice;
let connection;
let org;
let requests = [];
beforeAll(async () => {
  practice = await startPracticeOrg();
  connection = connect({ url: practice.url, tokens: { current: async () => practice.users.admin.token } });
  org = connection.reader((request) => requests.push(request));
});
afterAll(() => practice.close());

describe('readRecords', () => {
  test.each([25, 9000])('reads among %i ids in one request', async (count) => {
    const ids = (await org.query('SELECT Id FROM Contact LIMIT 25')).records.map(({ Id }) => Id);
    const absent = Array.from({ length: count - 25 }, (_, n) => `003zz${String(n).padStart(10, '0')}`);
    requests = [];
    const records = await readRecords(org, {
      object: 'Contact',
      fields: ['id', 'Name', 'name'],
      values: [...absent, ...ids, null],
    });
    expect(records.map(({ Id }) => Id).sort()).toEqual(ids.sort());
    expect(requests).toHaveLength(1);
  });

  test('splits long values, among them one that Composite could take for a reference', async () => {
    const Name = "@{q0.id} & O'Neil + \\";
    const { body } = await connection.send({ method: 'POST', path: '/sobjects/Account', body: { Name } });
    const values = [Name, ...Array.from({ length: 500 }, (_, n) => `${n}`.padEnd(250, 'x')), Name.toUpperCase()];
    const request = { object: 'Account', fields: ['Name'], by: 'name', values };
    expect(await readRecords(org, request)).toMatchObject([{ Id: body.id, Name }]);

    await connection.send({ method: 'DELETE', path: `/sobjects/Account/${body.id}` });
    expect(await readRecords(org, request)).toEqual([]);
    expect(await readRecords(org, { ...request, includeDeleted: true })).toHaveLength(1);
  });
});

test('names resolve in any letter case, and a misspelt one gets the nearest', async () => {
  const object = await org.describe('cAsE');
  expect(await resolvePath(org, object, 'account.owner.email')).toMatchObject({ path: 'Account.Owner.Email' });
  expect(await resolvePath(org, object, 'owner.type')).toMatchObject({ path: 'Owner.Type' });
  expect(await objectOfId(org, practice.users.rep.id)).toMatchObject({ name: 'User' });
  await expect(resolvePath(org, object, 'Acount.Name')).rejects.toMatchObject({
    problem: { next: expect.stringContaining('Account') },
  });
  await expect(org.describe('Oportunity')).rejects.toMatchObject({
    problem: { next: expect.stringContaining('Opportunity') },
  });
});

describe('a condition', () => {
  test('picks the same records in Reins as in the org', async () => {
    const fields = [
      'LastName',
      'Title',
      'Birthdate',
      'LastModifiedDate',
      'OwnerId',
      'Languages__c',
      'IsDeleted',
      'MailingLatitude',
    ];
    const object = await org.describe('Contact');
    const { records } = await org.query(`SELECT Id, ${fields} FROM Contact`);
    const bindings = { userId: practice.users.rep.id.slice(0, 15) };
    const one = fc.constantFrom;
    const seen = (field) => one(...records.map((record) => record[field]).filter(Boolean));
    const text = (field) =>
      fc.oneof(
        seen(field).map((value) => quote(value.toUpperCase())),
        one('null', "''"),
      );
    const join = (...parts) => fc.tuple(...parts).map((each) => each.join(' '));
    const [equal, order] = [one('=', '!='), one('<', '<=', '>', '>=', '=', '!=')];
    const comparison = fc.oneof(
      join(one('Title'), equal, text('Title')),
      join(one('title'), one('IN (', 'NOT IN ('), text('Title'), one(','), text('Title'), one(')')),
      join(
        one('LastName LIKE', 'Title LIKE'),
        one("'%a%'", "'_a%s'", "'o\\'%'", "'%ÃO'", "'%e%e%'", "'%'", "'osei'", "'%\\%'"),
      ),
      join(one('Birthdate'), order, seen('Birthdate')),
      join(one('LastModifiedDate'), order, one('2026-10-01T00:00:00-03:00', '2030-01-01T00:00:00Z')),
      join(one('MailingLatitude'), order, one('0', '-1.5')),
      join(one('OwnerId'), equal, one(':user.id')),
      join(one('IsDeleted'), equal, one('true', 'false', 'null')),
      join(one('Languages__c'), one('INCLUDES (', 'EXCLUDES ('), seen('Languages__c').map(quote), one(')')),
    );
    const where = fc.oneof(
      comparison,
      join(comparison, one('AND (', 'OR ('), comparison, one('AND', 'OR'), comparison, one(')')),
    );

    await fc.assert(
      fc.asyncProperty(where, async (source) => {
        const condition = parseCondition(source, object);
        const inOrg = await org.query(`SELECT Id FROM Contact WHERE ${condition.toSoql(bindings)}`);
        const inReins = records.filter((record) => condition.matches(record, bindings));
        expect(inReins.map(({ Id }) => Id)).toEqual(inOrg.records.map(({ Id }) => Id));
      }),
      { numRuns: 120 },
    );
  });

  test('lists its fields, and does not hold for one that was not read', async () => {
    const condition = parseCondition("origin != 'Phone' AND AccountId = :record.id", await org.describe('Case'));
    const bindings = { userId: practice.users.rep.id, recordId: '001000000000001' };
    expect(condition).toMatchObject({ fields: ['Origin', 'AccountId'], needsRecord: true });
    expect(condition.matches({ Origin: null, AccountId: '001000000000001AAA' }, bindings)).toBe(true);
    expect(condition.matches({ AccountId: '001000000000001AAA' }, bindings)).toBe(false);
    expect(() => condition.toSoql({ userId: bindings.userId })).toThrow('context record');
  });

  test.each([
    ["Account.Name = 'x'", 'related record'],
    ['CreatedDate > TODAY', 'TODAY'],
    ["Subject > 'm'", 'order depends'],
    ['Subject = :topic', ':topic'],
    ["Description = 'x'", 'cannot compare'],
    ["IsClosed = 'true'", 'type boolean'],
    ["Status = 'New' LIMIT 1", 'Expected the end'],
  ])('%s is refused', async (source, cause) => {
    const object = await org.describe('Case');
    expect(() => parseCondition(source, object)).toThrow(cause);
  });
});
