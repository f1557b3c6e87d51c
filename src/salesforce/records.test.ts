import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { connect } from './connection.ts';
import { resolvePath } from './fields.ts';
import { objectOfId } from './ids.ts';
import { readRecords } from './records.ts';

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
