import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { clientOf, useServer } from '../../test/support/server.ts';
import { Rates } from './rates.ts';
import { startServer } from './server.ts';

const consoleFolder = mkdtempSync(join(tmpdir(), 'reins-console-'));
mkdirSync(join(consoleFolder, 'assets'));
writeFileSync(join(consoleFolder, 'index.html'), '<meta property="csp-nonce" nonce="__CSP_NONCE__">');
writeFileSync(join(consoleFolder, 'assets/app-1a2b.js'), 'start()');
afterAll(() => rmSync(consoleFolder, { recursive: true }));

const site = useServer({ definitions: 'agent: test\naudience: everyone\ntools: [get_current_user]', consoleFolder });
const CALLS = '/api/agents/test/calls';
const READ = { tool: 'get_current_user' };
const refusal = ({ status, body }) => [status, body.error?.code];

async function another(env) {
  const server = await startServer(site.reins, { env });
  onTestFinished(() => server.close());
  return server;
}

/** For what `fetch` will not send: a Host of our choosing, a body in chunks, or a length with no body behind it. */
function rawRequest(address, path, headers, chunks = undefined) {
  return new Promise((resolve, reject) => {
    const sent = request(address + path, { method: chunks ? 'POST' : 'GET', headers, agent: false }, async (reply) => {
      resolve({ status: reply.statusCode, headers: reply.headers, body: await json(reply) });
      sent.destroy();
    }).on('error', reject);
    for (const chunk of chunks ?? []) sent.write(chunk);
    if (headers['content-length']) sent.flushHeaders();
    else sent.end();
  });
}

describe('names and origins', () => {
  test.each(['/api/me', '/api/openapi.json', '/'])('%s is not served under another name', async (path) => {
    expect(refusal(await rawRequest(site.url, path, { host: 'other.example' }))).toEqual([421, 'wrong_host']);
  });

  test("a cookie counts only from the server's own pages", async () => {
    const { cookie } = (await site.browser('rep')).headers;
    const withCookie = clientOf(site.url, { cookie });
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1', undefined]) {
      expect(refusal(await withCookie.post(CALLS, READ, origin && { origin }))).toEqual([403, 'wrong_origin']);
    }
    expect(refusal(await withCookie.get('/api/me', { 'sec-fetch-site': 'same-site' }))).toEqual([403, 'wrong_origin']);
    expect((await withCookie.post(CALLS, READ, { origin: site.url })).body.status).toBe('succeeded');
  });

  test('a wrong key is not rescued by a cookie, and neither secret stands in for the other', async () => {
    const browser = await site.browser('rep');
    const [name, secret] = browser.headers.cookie.split('=');
    expect((await browser.get('/api/me')).status).toBe(200);
    expect((await browser.get('/api/me', { authorization: `Bearer ${secret}` })).status).toBe(401);
    expect((await site.nobody.get('/api/me', { cookie: `${name}=${(await site.key('rep')).secret}` })).status).toBe(
      401,
    );
  });

  test('behind a proxy, the public address is in links and makes the cookie secure', async () => {
    const url = 'https://reins.example';
    const server = await another({ REINS_PUBLIC_URL: url });
    const link = await server.signInLink(site.org.users.rep.id);
    const { headers } = await clientOf(server.address, { origin: url }).post(link.replace(url, ''));
    expect(headers.get('set-cookie')).toMatch(/^__Host-reins-session=.*; Path=\/; HttpOnly; Secure; SameSite=Lax$/);
    expect(headers.get('strict-transport-security')).toMatch(/max-age/);
    const key = await site.key('rep');
    expect((await rawRequest(server.address, '/api/me', { ...key.headers, host: 'reins.example' })).body.url).toBe(url);
  });

  test.each([
    [{ host: '0.0.0.0' }, 'invalid_public_url'],
    [{ env: { REINS_PUBLIC_URL: 'http://reins.example' } }, 'invalid_public_url'],
    [{ env: { REINS_PUBLIC_URL: 'https://reins.example/path' } }, 'invalid_public_url'],
    [{ env: { REINS_PUBLIC_URL: 'reins.example' } }, 'invalid_public_url'],
    [{ env: { REINS_RATE_LIMIT: 'off' } }, 'invalid_setting'],
  ])('does not start with %j', async (options, code) => {
    await expect(startServer(site.reins, options)).rejects.toMatchObject({ problem: { code } });
  });
});

describe('limits', () => {
  test('a body over 1 MB is refused, announced or not, and a file over 200 MB before it is sent', async () => {
    const headers = { ...(await site.key('rep')).headers, 'content-type': 'application/json' };
    const announced = await rawRequest(site.url, CALLS, { ...headers, 'content-length': 2 ** 20 + 1 }, []);
    const chunked = await rawRequest(site.url, CALLS, headers, Array(17).fill(' '.repeat(2 ** 16)));
    const file = await rawRequest(site.url, '/api/files?name=a', { ...headers, 'content-length': 201 * 2 ** 20 }, []);
    expect([announced, chunked, file].map(refusal)).toEqual([
      [413, 'body_too_large'],
      [413, 'body_too_large'],
      [413, 'file_too_large'],
    ]);
    const small = await rawRequest(site.url, CALLS, headers, ['{"tool":', '"get_current_user"}']);
    expect(small.body.status).toBe('succeeded');
  });

  test.each([
    ['{"tool":', /not valid JSON/],
    ['', /body\.tool/],
    ['null', /expected object/],
    ['{"tool":"a","arguments":{}}', /"arguments"/],
    [`{"tool":"a","args":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /nested more than 40/],
  ])('bad body %# names its fault', async (body, message) => {
    const reply = await (await site.key('rep')).post(CALLS, body, { 'content-type': 'application/json' });
    expect(refusal(reply)).toEqual([400, 'invalid_request']);
    expect(reply.body.error.message).toMatch(message);
  });

  test('a body that is not JSON, a misspelt filter and an unknown path are refused in the same shape', async () => {
    const key = await site.key('rep');
    expect(refusal(await key.post(CALLS, 'tool=a'))).toEqual([415, 'unsupported_media_type']);
    expect(refusal(await key.get('/api/calls?state=pending'))).toEqual([400, 'invalid_request']);
    expect(refusal(await key.get('/api/calls?status=waiting'))).toEqual([400, 'invalid_request']);
    expect(refusal(await key.get('/api/calls/1/approve'))).toEqual([404, 'route_not_found']);
  });

  test("one user's rate, or a stranger's, is not another's", async () => {
    const { address } = await another({ REINS_RATE_LIMIT: '2' });
    const [rep, support] = [await site.key('rep'), await site.key('support')];
    const replies = [];
    for (const { headers } of [{}, {}, {}, rep, rep, rep, support]) {
      replies.push(await clientOf(address, headers).get('/api/me'));
    }
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 429, 200, 200, 429, 200]);
    expect(Number(replies[5].headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test('a rate starts afresh each minute', () => {
    let now = 0;
    const rates = new Rates(1, () => now);
    rates.count('a');
    now = 59_999;
    expect(() => rates.count('a')).toThrow(/1 requests a minute/);
    now = 60_000;
    expect(() => rates.count('a')).not.toThrow();
  });
});

describe('the console', () => {
  test.each(['/', '/index.html', '/approvals/abc'])('%s is its page, with a nonce of its own', async (path) => {
    const { text, headers } = await site.nobody.get(path);
    const policy = headers.get('content-security-policy');
    expect(policy).toContain(`style-src 'self' 'nonce-${/nonce="([\w-]{43})"/.exec(text)[1]}'`);
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
    expect(headers.get('cache-control')).toBe('no-store');
  });

  test('its assets are cached for good, and a missing one is not answered with the page', async () => {
    const asset = await site.nobody.get('/assets/app-1a2b.js');
    expect([asset.text, asset.headers.get('cache-control')]).toEqual(['start()', expect.stringContaining('immutable')]);
    for (const path of ['/assets/old.js', '/api/nothing', '/assets/..%2Findex.html']) {
      expect(refusal(await site.nobody.get(path))).toEqual([404, 'route_not_found']);
    }
  });
});
