import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startPracticeOrg } from '../../../practice-org/index.ts';
import { connect } from '../connection.ts';
import { parseCondition } from './condition.ts';
import { quote } from './literals.ts';

let practice;
let org;
beforeAll(async () => {
  practice = await startPracticeOrg();
  org = connect({ url: practice.url, tokens: { current: async () => practice.users.admin.token } }).reader();
});
afterAll(() => practice.close());

test('a condition picks the same records in Reins as in the org', async () => {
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

test('a condition lists its fields, and does not hold for one that was not read', async () => {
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
