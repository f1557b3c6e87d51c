import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, test, vi } from 'vitest';
import { DATA, useOrgApi } from '../test/support/org-api.ts';
import { startPracticeOrg } from './index.ts';

const { org, admin, rep } = useOrgApi();
const write = () => admin.send('POST', '/sobjects/Account', { Name: 'Zeta' });
const read = () => admin.query("SELECT Id FROM Account WHERE Name = 'Zeta'");

test('the ledger holds committed writes, and a reset brings the seed data back', async () => {
  const [{ Id, Name }] = await admin.rows('SELECT Id, Name FROM Account LIMIT 1');
  await admin.update('Account', Id, { name: 'Zeta' });
  const path = `${DATA}/sobjects/Account/${Id}`;
  const changes = [{ operation: 'update', object: 'Account', id: Id, values: { Name: 'Zeta' } }];
  expect(org().ledger()).toEqual([{ userId: org().users.admin.id, method: 'PATCH', path, changes }]);
  expect(
    org()
      .requests()
      .map(({ method }) => method),
  ).toEqual(['GET', 'PATCH']);
  org().reset();
  expect([org().ledger(), org().requests()]).toEqual([[], []]);
  expect((await admin.get('Account', Id)).Name).toBe(Name);
});

test('two orgs have the same users and their own records', async () => {
  await write();
  const other = await startPracticeOrg();
  const reply = await fetch(`${other.url}${DATA}/query?q=SELECT+Id+FROM+Account+WHERE+Name='Zeta'`, {
    headers: { authorization: `Bearer ${org().users.admin.token}` },
  });
  expect((await reply.json()).totalSize).toBe(0);
  expect(other.users).toEqual(org().users);
  await other.close();
});

describe('faults', () => {
  test.each([
    ['503-after-commit', 503, 'SERVER_UNAVAILABLE', 1],
    ['expired-token', 401, 'INVALID_SESSION_ID', 0],
    ['row-lock', 400, 'UNABLE_TO_LOCK_ROW', 0],
    ['quota', 403, 'REQUEST_LIMIT_EXCEEDED', 0],
  ])('%s hits once', async (kind, status, code, committed) => {
    org().fault({ kind });
    expect(await write()).toMatchObject({ status, code });
    expect(org().ledger()).toHaveLength(committed);
    expect((await write()).status).toBe(201);
  });

  test('a dropped reply waits for a write, also past a Composite that only reads', async () => {
    org().fault({ kind: 'drop-after-commit', skip: 1 });
    await write();
    await admin.send('POST', '/composite', {
      compositeRequest: [{ method: 'GET', url: `${DATA}/sobjects`, referenceId: 'a' }],
    });
    await expect(write()).rejects.toThrow();
    expect((await read()).body.totalSize).toBe(2);
  });

  test.each([
    ['before-commit', 0],
    ['after-commit', 1],
  ])('a stall %s holds one request until a reset', async (when, committed) => {
    org().fault({ kind: 'stall', on: 'write', when });
    const stalled = expect(write()).rejects.toThrow();
    await vi.waitUntil(() => org().requests().length === 1, { interval: 2, timeout: 30_000 });
    expect((await read()).body.totalSize).toBe(committed);
    org().reset();
    await stalled;
    expect(org().ledger()).toEqual([]);
  });

  test('a fault waits for a request that it can affect', async () => {
    org().fault({ kind: 'quota' });
    expect((await admin.send('GET', '/services/oauth2/userinfo')).status).toBe(200);
    expect((await read()).status).toBe(403);
  });

  test('latency goes together with another fault', async () => {
    org().fault({ kind: 'latency', ms: 1 });
    org().fault({ kind: 'quota', times: 2 });
    expect([(await read()).status, (await read()).status, (await read()).status]).toEqual([403, 403, 200]);
  });

  test('usage is reported, and the quota runs out', async () => {
    org().fault({ kind: 'api-usage', percent: 90 });
    expect((await read()).headers.get('sforce-limit-info')).toBe('api-usage=4500001/5000000');
    org().fault({ kind: 'api-usage', percent: 100 });
    expect((await read()).code).toBe('REQUEST_LIMIT_EXCEEDED');
  });
});

test('another process steers the org with the token of the admin', async () => {
  expect((await rep.send('POST', '/practice/reset')).status).toBe(403);
  expect((await admin.send('POST', '/practice/faults', { kind: 'typo' })).body[0].message).toContain('row-lock');
  await admin.send('POST', '/practice/faults', { kind: '503-after-commit' });
  expect((await write()).status).toBe(503);
  expect((await admin.send('GET', '/practice/ledger')).body).toHaveLength(1);
  await admin.send('POST', '/practice/reset');
  expect((await admin.send('GET', '/practice/requests')).body).toEqual([]);
});

test('an overlong URI and a foreign Host header are refused', async () => {
  expect((await admin.query(`SELECT Id FROM Account${' '.repeat(6000)}`)).status).toBe(414);
  expect((await admin.send('GET', '/limits', undefined, { 'x-padding': 'x'.repeat(16_384) })).status).toBe(431);
  const [response] = await once(
    get(`${org().url}/services/data`, { headers: { host: 'rebound.example' }, agent: false }),
    'response',
  );
  expect(response.resume().statusCode).toBe(403);
});
