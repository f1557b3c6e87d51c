import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { MINUTE } from '../core/clock.ts';
import { connect } from './connection.ts';

const PAGE = { totalSize: 0, done: true, records: [] };
const DEAD_TOKEN = [{ errorCode: 'INVALID_SESSION_ID', message: 'Session expired or invalid' }];

let seen;
let answer;
let url;
const server = createServer(async (request, response) => {
  const received = { method: request.method, url: request.url, headers: request.headers, body: await text(request) };
  seen.push(received);
  const reply = (status, body, headers) =>
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  answer(reply, received, response);
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
});
beforeEach(() => {
  seen = [];
});
afterAll(() => {
  server.close();
  server.closeAllConnections();
});

const open = (more = {}) =>
  connect({ url, tokens: { current: async () => 'old' }, timing: { retryMs: [1, 1] }, ...more });
const create = { method: 'POST', path: '/sobjects/Account', body: { Name: 'A' } };
const codeOf = (promise) =>
  promise.then(
    () => 'no error',
    (error) => error.problem.code,
  );

test.each(['http://example.my.salesforce.com', 'http://127.0.0.1.example.com', 'example.com', 'ftp://localhost'])(
  'no connection is made for %s',
  (address) => expect(() => open({ url: address })).toThrow('https://'),
);

describe('a read', () => {
  test('is tried again after an outage, but only twice', async () => {
    answer = (reply) => (seen.length < 3 ? reply(503, '<html>Down</html>') : reply(200, PAGE));
    expect(await open().reader().query('q')).toEqual(PAGE);

    seen = [];
    answer = (reply) => reply(503, '<html>Down</html>');
    const error = await open()
      .reader()
      .query('q')
      .catch((thrown) => thrown);
    expect(seen).toHaveLength(3);
    expect(error.problem).toMatchObject({ code: 'HTTP_503', message: expect.not.stringContaining('Down') });
  });

  test.each([
    ['before the headers', () => {}],
    ['in the body', (_, __, response) => response.writeHead(200).write('{')],
  ])('ends at its deadline when the org stalls %s', async (_, stall) => {
    answer = stall;
    expect(
      await codeOf(
        open({ timing: { readMs: 60 } })
          .reader()
          .query('q'),
      ),
    ).toBe('org_timeout');
  });

  test('follows no redirect', async () => {
    answer = (reply) => reply(302, '', { location: `${url}/elsewhere` });
    expect(await codeOf(open().reader().query('q'))).toBe('HTTP_302');
    expect(seen).toHaveLength(1);
  });

  test('refuses a success that is not JSON', async () => {
    answer = (reply) => reply(200, '<html>Sign in to the guest network</html>');
    expect(await codeOf(open().reader().query('q'))).toBe('unreadable_reply');
  });

  test('unzips the reply, reports the request and keeps the usage', async () => {
    const usage = 'per-app-api-usage=1/5(appName=x), api-usage=18/5000';
    answer = (reply) =>
      reply(200, gzipSync(JSON.stringify(PAGE)), { 'content-encoding': 'gzip', 'sforce-limit-info': usage });
    const [connection, observed] = [open(), []];
    expect(await connection.reader((request) => observed.push(request)).query('q')).toEqual(PAGE);
    expect(observed).toMatchObject([{ method: 'GET', path: expect.stringContaining('/query?q=q'), status: 200 }]);
    expect(connection.apiUsage()).toEqual({ used: 18, limit: 5000 });
  });

  test.each([
    '/services/data/v66.0/sobjects/User',
    '/services/data/v66.0/query/../sobjects',
    `/services/data/v66.0/query/x?q=1`,
  ])('does not take %s for a next page', async (path) => {
    expect(await codeOf(open().reader().queryMore(path))).toBe('invalid_cursor');
    expect(seen).toEqual([]);
  });

  test('sends search text as text', async () => {
    answer = (reply) => reply(200, { searchRecords: [] });
    await open()
      .reader()
      .search({ text: "O'Brien} or a*", objects: [{ name: 'Lead', fields: ['Id'] }], limit: 5 });
    expect(JSON.parse(seen[0].body).q).toBe(`O\\'Brien\\} "or" a\\*`);
  });
});

describe('a write', () => {
  test('runs no assignment rule and finds no hidden duplicate, unless it says otherwise', async () => {
    answer = (reply) => reply(204, '');
    expect(await open().send(create)).toEqual({ outcome: 'answered', status: 204, body: null });
    await open().send({ ...create, headers: { 'Sforce-Auto-Assign': 'rule' } });
    expect(seen.map(({ headers }) => headers['sforce-auto-assign'])).toEqual(['FALSE', 'rule']);
    expect(seen[0].headers['sforce-duplicate-rule-header']).toMatch(/allowSave=false.*runAsCurrentUser=true/);
  });

  test.each([
    ['a 503', (reply) => reply(503, '')],
    ['a reset', (_, __, response) => response.destroy()],
    ['a stall', () => {}],
    ['a reply that is not JSON', (reply) => reply(200, '{"id":')],
  ])('is unknown after %s, and is not sent again', async (_, fault) => {
    answer = fault;
    const reply = await open({ timing: { writeMs: 250 } }).send({ method: 'DELETE', path: '/sobjects/Account/1' });
    expect(reply).toMatchObject({
      outcome: 'unknown',
      problem: { next: expect.stringContaining('Do not send it again') },
    });
    expect(seen).toHaveLength(1);
  });

  test('is rejected when there is no connection', async () => {
    const gone = createServer().listen(0, '127.0.0.1');
    await once(gone, 'listening');
    const { port } = gone.address();
    await new Promise((resolve) => gone.close(resolve));
    const reply = await open({ url: `http://127.0.0.1:${port}` }).send(create);
    expect(reply).toMatchObject({ outcome: 'rejected', status: 0, problem: { code: 'org_unreachable' } });
  });
});

describe('a rejected token', () => {
  const tokens = { current: async () => 'old', renew: async (rejected) => `after-${rejected}` };

  test('is renewed, and the request goes once more', async () => {
    answer = (reply, { headers }) =>
      headers.authorization === 'Bearer after-old' ? reply(201, {}) : reply(401, DEAD_TOKEN);
    expect(await open({ tokens }).send(create)).toMatchObject({ outcome: 'answered' });
    expect(seen).toHaveLength(2);
  });

  test.each([
    [401, DEAD_TOKEN],
    [403, 'Bad_OAuth_Token'],
  ])('is reported when a %i survives the renewal', async (status, body) => {
    answer = (reply) => reply(status, body);
    expect(await codeOf(open({ tokens }).reader().get('/limits'))).toBe('INVALID_SESSION_ID');
    expect(seen).toHaveLength(2);
  });
});

describe('the caches', () => {
  let now;
  const clocked = () => {
    now = 0;
    return open({ clock: () => now });
  };

  test('merge loads, renew off the clock of the caller, and stop believing "not modified"', async () => {
    answer = (reply, { headers }) =>
      headers['if-modified-since'] ? reply(304, '') : reply(200, { name: 'Case', n: seen.length });
    const observed = [];
    const org = clocked().reader((request) => observed.push(request));
    const [first] = await Promise.all([org.describe('case'), org.describe('CASE')]);
    expect(seen).toHaveLength(1);

    now = 6 * MINUTE;
    expect(await org.describe('Case')).toBe(first);
    await vi.waitFor(() => expect(seen[1]?.headers['if-modified-since']).toMatch(/GMT$/), { interval: 2 });
    expect(observed).toHaveLength(1);

    await vi.waitFor(async () => {
      now += 120 * MINUTE;
      expect(await org.describe('Case')).toMatchObject({ n: 3 });
    });
  });

  test('let a withdrawn permission lapse, and do without a hidden Organization', async () => {
    let admin = true;
    answer = (reply, request) => {
      if (request.url.includes('userinfo')) return reply(200, { user_id: 'u', organization_id: 'o' });
      if (request.url.includes('Organization')) return reply(400, [{ errorCode: 'INVALID_TYPE', message: 'No.' }]);
      reply(200, { ...PAGE, records: [{ PermissionsCustomizeApplication: admin }] });
    };
    const org = clocked().reader();
    expect(await org.user()).toMatchObject({ admin: true, org: { id: 'o', environment: 'practice' } });
    admin = false;
    now = 5 * MINUTE;
    expect(await org.user()).toMatchObject({ admin: false });
  });
});
