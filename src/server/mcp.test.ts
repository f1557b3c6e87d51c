import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerConsent, clientMemory } from '../../test/support/oauth.ts';
import { clientOf, useServer } from '../../test/support/server.ts';
import { callOf } from '../../test/support/workspace.ts';
import { HOUR } from '../core/clock.ts';
import { sha256 } from '../core/json.ts';
import { startServer } from './server.ts';

const site = useServer({
  definitions: `
{ agent: test, audience: everyone, tools: [get_current_user, create_records] }
---
{ agent: other, audience: everyone, tools: [get_current_user] }
---
{ agent: closed, tools: [get_current_user] }`,
});
let browser;
beforeAll(async () => {
  browser = await site.browser('support');
});

const VERIFIER = 'v'.repeat(43);
const redirectUri = () => `${site.url}/back`;
const bearer = (token) => clientOf(site.url, { authorization: `Bearer ${token}` });
const form = (path, values, client = site.nobody) =>
  client.post(path, String(new URLSearchParams(values)), { 'content-type': 'application/x-www-form-urlencoded' });
const register = (more) => site.nobody.post('/oauth/register', { redirect_uris: [redirectUri()], ...more });
const ping = async (token, agent = 'test') => {
  const accept = 'application/json, text/event-stream';
  return (await bearer(token).post(`/mcp/${agent}`, { jsonrpc: '2.0', id: 1, method: 'ping' }, { accept })).status;
};

async function authorize({ client = {}, query = {}, answer = undefined } = {}) {
  const { client_id, redirect_uris } = (await register(client)).body;
  const own = { client_id, redirect_uri: redirect_uris[0] };
  const pkce = { code_challenge: sha256(VERIFIER), code_challenge_method: 'S256' };
  const all = Object.entries({ ...own, ...pkce, response_type: 'code', resource: `${site.url}/mcp/test`, ...query });
  const url = `${site.url}/oauth/authorize?${new URLSearchParams(all.filter(([, value]) => value))}`;
  const { page, back } = await answerConsent(browser, url, answer);
  const code = back.searchParams.get('code');
  const grant = { ...own, code, grant_type: 'authorization_code', code_verifier: VERIFIER };
  return { url, page, back, code, client_id, redeem: (more, at) => form('/oauth/token', { ...grant, ...more }, at) };
}

async function signIn(options) {
  const { redeem, client_id, code } = await authorize(options);
  const tokens = (await redeem()).body;
  const refresh = (refresh_token = tokens.refresh_token) =>
    form('/oauth/token', { client_id, grant_type: 'refresh_token', refresh_token });
  return { ...tokens, client_id, code, refresh };
}

async function connect(mode, options, url = site.url) {
  const client = new Client({ name: 'test', version: '1.0.0' }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp/test`), options));
  return client;
}

test.each(['auto', 'legacy'])('a client (%s) signs in, reads, and writes once a person approves', async (mode) => {
  const authProvider = clientMemory(redirectUri());
  await expect(connect(mode, { authProvider })).rejects.toThrow();
  const { page, back } = await answerConsent(browser, String(authProvider.saved.signInUrl));
  expect(page.text).toMatch(/Test client.*get_current_user.*never approve.*create_records/s);
  await new StreamableHTTPClientTransport(new URL(`${site.url}/mcp/test`), { authProvider }).finishAuth(
    back.searchParams,
  );
  const client = await connect(mode, { authProvider });
  const call = async (name, args) => callOf(await client.callTool({ name, arguments: args }));
  expect((await call('get_current_user', {})).text).toContain('support@practice.example');

  const { id, text } = await call('create_records', { object: 'Case', records: [{ Subject: mode }] });
  expect(text).toContain(`${site.url}/approvals/${id}`);
  const { digest } = (await browser.get(`/api/calls/${id}`)).body.card;
  const asClient = bearer(authProvider.saved.tokens.access_token);
  expect((await asClient.post(`/api/calls/${id}/approve`, { digest })).status).toBe(401);
  expect((await call('check_call', { id })).status).toBe('pending');
  await browser.post(`/api/calls/${id}/approve`, { digest });
  expect((await call('check_call', { id })).status).toBe('succeeded');
});

test('a key works too, for its own agent and only with the scope call', async () => {
  const key = await site.key('rep', { agent: 'test' });
  const client = await connect('auto', { requestInit: { headers: key.headers } });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('check_call');
  expect(await ping(key.secret, 'other')).toBe(403);
  expect(await ping((await site.key('rep', { scopes: ['approve'] })).secret)).toBe(403);
});

describe('a token', () => {
  test('is for one agent, and lasts an hour', async () => {
    const { access_token, refresh_token, code } = await signIn();
    const statuses = [ping(access_token), ping(access_token, 'other'), ping(refresh_token), ping(code)];
    expect(await Promise.all(statuses)).toEqual([200, 401, 401, 401]);
    const now = site.reins.store.clock();
    const clock = vi.spyOn(site.reins.store, 'clock').mockReturnValue(now + HOUR);
    onTestFinished(() => clock.mockRestore());
    expect(await ping(access_token)).toBe(401);
  });

  test('is nowhere in the home', async () => {
    const { access_token, refresh_token, code } = await signIn();
    const stored = readdirSync(site.home).map((name) => readFileSync(join(site.home, name), 'latin1'));
    for (const secret of [access_token, refresh_token, code]) expect(stored.join().includes(secret)).toBe(false);
  });

  test('is refreshed once, and a second use of the old one ends the whole grant', async () => {
    const { refresh } = await signIn();
    const fresh = (await refresh()).body;
    expect(await ping(fresh.access_token)).toBe(200);
    expect((await refresh()).body.error).toBe('invalid_grant');
    expect((await refresh(fresh.refresh_token)).body.error).toBe('invalid_grant');
    expect((await browser.get('/api/keys')).body[0].status).toBe('revoked');
  });

  test("ends with its entry among the user's keys", async () => {
    const { access_token, refresh } = await signIn({ client: { client_name: 'Editor' } });
    const [key] = (await browser.get('/api/keys')).body;
    expect(key).toMatchObject({ name: 'Editor (OAuth)', scopes: ['call'], agent: 'test' });
    await browser.send('DELETE', `/api/keys/${key.id}`);
    expect(await ping(access_token)).toBe(401);
    expect((await refresh()).body.error).toBe('invalid_grant');
  });

  test('can be given up by its client', async () => {
    const { access_token, refresh_token, client_id } = await signIn();
    expect(await ping(access_token)).toBe(200);
    await form('/oauth/revoke', { client_id, token: refresh_token });
    expect(await ping(access_token)).toBe(401);
  });

  test('gets the scope call whatever was asked for', async () => {
    const tokens = await signIn({ query: { scope: 'openid approve admin' } });
    expect([tokens.scope, tokens.id_token]).toEqual(['call', undefined]);
  });

  test('is issued and accepted by any node', async () => {
    const node = await startServer(site.reins, { env: { REINS_PUBLIC_URL: site.url } });
    onTestFinished(() => node.close());
    const { access_token } = (await (await authorize()).redeem({}, clientOf(node.address))).body;
    const client = await connect('auto', { authProvider: { token: async () => access_token } }, node.address);
    expect((await client.listTools()).tools).toHaveLength(3);
  });
});

describe('authorization', () => {
  test('starts with signing in', async () => {
    const { url } = await authorize();
    const next = new URL((await site.nobody.get(url.slice(site.url.length))).headers.get('location'));
    expect([next.pathname, site.url + next.searchParams.get('next')]).toEqual(['/auth/login', url]);
  });

  test.each([
    ['access_denied', { answer: { answer: 'deny' } }],
    ['invalid_request', { query: { code_challenge: '', code_challenge_method: '' } }],
    ['invalid_target', { query: { resource: 'urn:elsewhere' } }],
  ])('can end in %s', async (error, options) => {
    const { back, code } = await authorize(options);
    expect([back.searchParams.get('error'), code]).toEqual([error, null]);
  });

  test('gives a code that works once, and only with its verifier', async () => {
    const { redeem } = await authorize();
    expect((await redeem({ code_verifier: 'w'.repeat(43) })).status).toBe(400);
    const both = await Promise.all([redeem(), redeem()]);
    expect(both.map(({ status }) => status).sort()).toEqual([200, 400]);
  });

  test('offers no agent whose audience the user is not in', async () => {
    const { page } = await authorize({ query: { resource: `${site.url}/mcp/closed` }, answer: { answer: 'deny' } });
    expect([page.status, page.text.includes('value="allow"')]).toEqual([403, false]);
  });

  test('lets the person choose the agent only when the client named none', async () => {
    const answer = { answer: 'allow', agent: 'other' };
    expect(await ping((await signIn({ query: { resource: '' }, answer })).access_token, 'other')).toBe(200);
    expect(await ping((await signIn({ answer })).access_token, 'other')).toBe(401);
  });

  test("shows a client's name as text, and takes an application's own scheme", async () => {
    const client = { client_name: '<img src=x>', redirect_uris: ['editor://mcp/callback'] };
    const { page, back } = await authorize({ client });
    expect([page.text.includes('<img'), back.protocol]).toEqual([false, 'editor:']);
  });
});

describe('registration', () => {
  test.each(['javascript:alert(1)', 'http://example.invalid/back', 'not an address'])('refuses %s', async (uri) => {
    expect((await register({ redirect_uris: [uri] })).body.error).toBe('invalid_redirect_uri');
  });

  test('keeps no address to fetch, and issues no secret', async () => {
    const { body } = await register({ jwks_uri: site.url, token_endpoint_auth_method: 'client_secret_post' });
    expect([body.jwks_uri, body.client_secret, body.token_endpoint_auth_method]).toEqual([
      undefined,
      undefined,
      'none',
    ]);
  });

  test('is limited by rate', async () => {
    const replies = await Promise.all(Array.from({ length: 61 }, () => register({ redirect_uris: [] })));
    expect(replies.some(({ status }) => status === 429)).toBe(true);
  });
});
