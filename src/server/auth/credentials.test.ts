import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { MOCK_MODEL_KEY, startMockModel } from '../../../test/support/mock-model.ts';
import { clientOf, cookiesFrom, startTestServer, useServer } from '../../../test/support/server.ts';
import { chooseUser } from '../../../test/support/sign-in.ts';
import { backUp } from '../../app/operations/backup.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import { Credentials } from './credentials.ts';

const definitions = 'agent: test\naudience: everyone\ntools: [query_records]\n---\nagent: closed';
const site = useServer({ definitions });
const statusOf = async (client) => (await client.get('/api/me')).status;

/** Moves the store's clock, for the rest of the test. */
function timeIs(later) {
  const now = Date.now() + later;
  const clock = vi.spyOn(site.reins.store, 'clock').mockReturnValue(now);
  onTestFinished(() => clock.mockRestore());
}

describe('keys', () => {
  test('the command line makes, lists and revokes one, and another process notices within a second', async () => {
    const key = (await reins(['keys', 'create', 'CI', '--agent', 'test', '--days', '7', '--json'], site.env)).json;
    expect(key).toMatchObject({ scopes: ['call'], agent: 'test', status: 'active' });
    expect(await statusOf(clientOf(site.url, { authorization: `Bearer ${key.secret}` }))).toBe(200);
    const listed = (await reins(['keys', 'list'], site.env)).stdout;
    expect([listed.includes(key.id), listed.includes(key.secret)]).toEqual([true, false]);

    const node = new Credentials(site.reins.store);
    timeIs(0);
    expect(await node.ofKey(key.secret)).toBeDefined();
    expect((await reins(['keys', 'revoke', key.id], site.env)).code).toBe(0);
    timeIs(SECOND);
    expect(await node.ofKey(key.secret)).toBeUndefined();
  });

  test('one revoked through the API stops at once', async () => {
    const [browser, key] = [await site.browser('rep'), await site.key('rep')];
    expect(await statusOf(key)).toBe(200);
    await browser.send('DELETE', `/api/keys/${key.id}`);
    expect(await statusOf(key)).toBe(401);
  });

  test('keys and sessions expire', async () => {
    const [browser, key] = [await site.browser('rep'), await site.key('rep', { days: 1 })];
    timeIs(12 * HOUR);
    expect([await statusOf(browser), await statusOf(key)]).toEqual([401, 200]);
    timeIs(DAY);
    expect(await statusOf(key)).toBe(401);
  });

  test.each([
    [{ scopes: ['call', 'approve'] }, 'invalid_key_request'],
    [{ scopes: ['chat', 'audit'] }, 'invalid_key_request'],
    [{ scopes: ['approve'], agent: 'test' }, 'invalid_key_request'],
    [{ scopes: ['admin'] }, 'admin_only'],
    [{ agent: 'closed' }, 'not_in_audience'],
    [{ days: 366 }, 'invalid_request'],
  ])('%j is refused', async (request, code) => {
    const reply = await (await site.browser('rep')).post('/api/keys', { name: 'mine', ...request });
    expect(reply.body.error.code).toBe(code);
  });

  test('even the widest key makes no key', async () => {
    const key = await site.key('admin', { scopes: ['approve', 'audit', 'admin'] });
    expect((await key.post('/api/keys', { name: 'child' })).body.error.code).toBe('insufficient_scope');
  });
});

describe('sessions', () => {
  const linkTo = async (next) => (await site.server.signInLink(site.org.users.rep.id, next)).replace(site.url, '');
  const press = (link) => site.nobody.post(link, undefined, { origin: site.url });

  test('a link survives being looked at, works once, and its session ends with signing out', async () => {
    const link = await linkTo('/approvals/abc?x=1');
    expect((await site.nobody.get(link)).headers.has('set-cookie')).toBe(false);
    const entered = await press(link);
    expect([entered.status, entered.headers.get('location')]).toEqual([303, '/approvals/abc?x=1']);
    expect((await press(link)).status).toBe(401);
    const browser = clientOf(site.url, { origin: site.url, cookie: cookiesFrom(entered) });
    expect(await statusOf(browser)).toBe(200);
    await browser.post('/auth/logout');
    expect(await statusOf(browser)).toBe(401);
  });

  test('a link expires', async () => {
    const link = await linkTo();
    await site.reins.store.commit((tx) =>
      tx.db
        .updateTable('browser_sessions')
        .set((row) => ({ expires_at: row('expires_at', '-', 15 * MINUTE) }))
        .execute(),
    );
    expect((await press(link)).status).toBe(401);
  });

  test.each(['https://other.example/', '//other.example', '/\\other.example', '/.//other.example', 'javascript:1'])(
    'signing in never leads on to %s',
    async (next) => {
      const location = (await press(await linkTo(next))).headers.get('location');
      expect(new URL(location, site.url).origin).toBe(site.url);
    },
  );
});

test('no token, key or session is in a log, a reply, the audit or the database', async () => {
  const seen = [];
  for (const level of ['log', 'warn', 'error']) {
    const spy = vi.spyOn(console, level).mockImplementation((...values) => seen.push(inspect(values, { depth: 10 })));
    onTestFinished(() => spy.mockRestore());
  }
  const logged = vi.spyOn(process.stderr, 'write').mockImplementation((line) => seen.push(line) > 0);
  onTestFinished(() => logged.mockRestore());
  const model = await startMockModel();
  const own = await startTestServer({ definitions, org: site.org, env: model.env('anthropic') });
  onTestFinished(() => own.close().then(model.close));
  const link = await own.server.signInLink(site.org.users.admin.id);
  const begun = await own.nobody.get('/auth/login');
  const callback = new URL(await chooseUser(begun.headers.get('location'), 'admin'));
  const entered = await own.nobody.get(callback.pathname + callback.search, { cookie: cookiesFrom(begun) });
  const browser = clientOf(own.url, { origin: own.url, cookie: cookiesFrom(entered) });
  const grant = await own.reins.signIns.grants.read(site.org.users.admin.id);
  const { secret, id } = (await browser.post('/api/keys', { name: 'secretive', scopes: ['call', 'chat'] })).body;
  const key = clientOf(own.url, { authorization: `Bearer ${secret}` });
  const query = { tool: 'query_records', args: { soql: 'SELECT Id FROM Account LIMIT 1' } };

  model.script({ error: { status: 401, message: `The key ${MOCK_MODEL_KEY} is wrong.` } });
  const replies = [
    entered,
    await key.post('/api/agents/test/calls', query),
    await key.post('/api/conversations', { agent: 'test', text: 'Hi' }),
    await key.post('/api/agents/test/calls', `{"key": ${secret}}`, { 'content-type': 'application/json' }),
    await key.get('/api/keys'),
    await key.get(`/api/${secret}`),
    await own.nobody.get(`/api/me?key=${secret}`),
    await own.nobody.get('/api/me', { authorization: `Basic ${secret}` }),
    await browser.send('DELETE', `/api/keys/${secret}`),
    await browser.send('DELETE', `/api/keys/${id}`),
    await key.get('/api/me'),
    await browser.get('/api/keys'),
    await browser.get('/api/audit?details=true'),
  ];
  vi.spyOn(own.reins.gate, 'stops').mockRejectedValueOnce(new Error('An unforeseen fault'));
  replies.push(await browser.get('/api/stops'));
  expect(replies.at(-1).text).not.toContain('unforeseen');

  // On PostgreSQL, the backup is the only file that has the database.
  await backUp(own.reins.store, join(own.home, 'backup.db'));
  const files = readdirSync(own.home).map((name) => readFileSync(join(own.home, name), 'latin1'));
  expect([files.join().includes('secretive'), seen.join().includes('An unforeseen fault')]).toEqual([true, true]);
  const everything = [...seen, ...files, ...replies.map(({ text }) => text)].join();
  const secrets = [
    secret,
    browser.headers.cookie.split('=')[1],
    new URL(link).searchParams.get('ticket'),
    grant.accessToken,
    grant.source.refreshToken,
    MOCK_MODEL_KEY,
    ...Object.values(site.org.users).map(({ token }) => token),
  ];
  expect(secrets.every((one) => one.length > 20)).toBe(true);
  expect(secrets.filter((one) => everything.includes(one))).toEqual([]);
});
