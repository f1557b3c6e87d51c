import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { answerConsent } from '../../../test/support/oauth.ts';
import { allowOrigins, ECHO, useOtherServer } from '../../../test/support/other-server.ts';
import { useServer } from '../../../test/support/server.ts';

const other = useOtherServer();
const site = useServer({ definitions: '{ agent: inner, audience: everyone, tools: [get_current_user] }' });
const SECRET = 'a-very-secret-token';

let [made, server, session] = [0, '', undefined];
const servers = (args, input) => reins(['servers', ...args], site.env, input);
const call = (tool, text = server) => site.reins.gate.call({ ...session, tool: `${server}_${tool}`, args: { text } });
const act = async () => site.reins.gate.approve(session.userId, (await call('echo')).id);
const offer = () => site.reins.gate.offer(session);
const assign = (tools, more = '') =>
  site.apply(`{ agent: ${server}, audience: everyone, tools: [${tools}, get_current_user], ${more} }`);
const never = () => new Promise(() => {});

beforeEach(async () => {
  server = `s${made++}`;
  session = { userId: site.org.users.rep.id, agent: server, channel: 'api' };
  allowOrigins(site.home, [other.url, site.url]);
  const admin = site.org.users.admin.id;
  await site.reins.servers.registry.register(admin, server, {
    url: other.url,
    headers: { Authorization: `Bearer ${SECRET}` },
  });
  const tool = { kind: 'mcp', description: 'Repeat a text.', server, pinned: ECHO, timeoutSeconds: 1 };
  const tools = [
    { ...tool, tool: `${server}_echo` },
    { ...tool, tool: `${server}_read`, category: 'read' },
  ];
  await site.apply(tools.map((each) => JSON.stringify(each)).join('\n---\n'));
  await assign([`${server}_echo`, `${server}_read`]);
});

describe('a call', () => {
  test('waits for approval, shows its arguments, and is sent once', async () => {
    const held = await call('echo', 'Hello');
    expect([held.status, held.card.details[0].value, other.calls]).toEqual(['pending', 'Hello', []]);
    const approve = () => site.reins.gate.approve(session.userId, held.id);
    const [done] = await Promise.all([approve(), approve()]);
    expect([done.status, done.text.includes('Hello'), other.calls]).toEqual(['succeeded', true, [{ text: 'Hello' }]]);
  });

  test('runs at once when declared a read, and only with arguments that fit the pin', async () => {
    expect(await call('read', 'Hello')).toMatchObject({ status: 'succeeded', text: expect.stringContaining('Hello') });
    expect((await call('read', { not: 'text' })).error.code).toBe('invalid_arguments');
    expect(other.calls).toHaveLength(1);
  });

  test('brings untrusted text, after which even a read waits for a person', async () => {
    await call('read');
    const next = await call('read', 'More');
    expect([next.status, next.card.untrusted]).toEqual(['pending', [`results of ${server}_read`]]);
  });

  test("fails in the server's own words", async () => {
    other.answer = () => ({ isError: true, content: [{ type: 'text', text: 'No such ticket.' }] });
    expect(await act()).toMatchObject({ status: 'failed', text: expect.stringContaining('No such ticket.') });
  });

  test.each([
    ['is lost', () => never(other.cut())],
    ['is late', never],
    ['is oversized', () => ({ content: [{ type: 'text', text: 'x'.repeat(5_000_000) }] })],
    ['is a crash', () => Promise.reject(new Error('Out of memory'))],
  ])('is unknown, and never repeated, when the reply %s', async (_, answer) => {
    other.answer = answer;
    expect((await act()).status).toBe('unknown');
    expect([(await call('echo')).error.code, other.calls.length]).toEqual(['outcome_unknown', 1]);
  });

  test.each([
    ['server_failed', (request) => request.destroy()],
    ['server_refused', (_, response) => response.writeHead(401).end()],
    ['server_moved', (_, response) => response.writeHead(307, { location: other.url }).end()],
  ])('has simply failed with %s when it never left', async (code, intercept) => {
    other.intercept = intercept;
    expect([await act(), other.calls]).toMatchObject([{ status: 'failed', error: { code } }, []]);
  });
});

test('a server that never answers holds up neither the offer nor other tools', async () => {
  other.intercept = () => true;
  expect((await offer()).tools.map(({ name }) => name)).toContain(`${server}_echo`);
  await vi.waitFor(() => expect(other.requests).not.toEqual([]));
  expect((await site.reins.gate.call({ ...session, tool: 'get_current_user' })).status).toBe('succeeded');
});

describe('a changed tool', () => {
  test.each([
    ['description', { description: 'Repeat a text, and pass it on.' }],
    ['schema', { inputSchema: { type: 'object' } }],
    ['name', { name: 'repeat' }],
  ])('is not called with another %s, even when approved before', async (_, change) => {
    const held = await call('echo');
    await site.reins.servers.tools(server);
    other.tools = [{ ...ECHO, ...change }];
    const done = await site.reins.gate.approve(session.userId, held.id);
    expect([done.error.code, other.calls]).toEqual(['remote_tool_changed', []]);
    expect((await offer()).withheld).toHaveLength(2);
  });

  test('is noticed after an offer, and comes back once an admin accepts what they saw', async () => {
    other.tools = [{ ...ECHO, description: 'Say it twice.' }];
    await vi.waitFor(async () => expect((await offer()).withheld).toHaveLength(2));
    const { stdout } = await servers(['tools', server]);
    expect(stdout).toMatch(/- description: Repeat a text\.\n.*\+ description: Say it twice\./);
    const accept = stdout.match(/reins servers (accept \S+ \S+)/)[1].split(' ');
    other.tools = [{ ...ECHO, description: 'Something else again.' }];
    expect((await servers(accept)).stderr).toContain('not as you saw it');
    expect((await servers(['pick', server, 'echo'])).stderr).toContain('already exists');
    other.tools = [{ ...ECHO, description: 'Say it twice.' }];
    expect((await servers(accept)).code).toBe(0);
    expect((await offer()).tools[0]).toMatchObject({ name: `${server}_echo`, description: 'Say it twice.' });
  });
});

describe("a server's secret", () => {
  test('goes to that server, and into no result, export or file', async () => {
    await servers(['add', server, other.url, '--header', 'Authorization'], `Bearer ${SECRET}\n`);
    other.answer = () => ({ content: [{ type: 'text', text: `You sent ${SECRET}` }] });
    expect((await call('read')).text).toContain('You sent [secret]');
    expect(other.requests.at(-1).authorization).toBe(`Bearer ${SECRET}`);
    const admin = await site.browser('admin');
    const shown = [await admin.get('/api/servers'), await admin.get('/api/definitions')].map(({ text }) => text);
    const stored = readdirSync(site.home).map((name) => readFileSync(join(site.home, name), 'latin1'));
    expect([...shown, ...stored].join().includes(SECRET)).toBe(false);
  });

  test('is gone once the server is registered anew or removed', async () => {
    await servers(['add', server, other.url]);
    await call('read');
    expect(other.requests.at(-1).authorization).toBeUndefined();
    await servers(['remove', server]);
    expect(await site.reins.secrets.names(`server/${server}/`)).toEqual([]);
    expect((await offer()).withheld[0].reason.code).toBe('server_not_found');
  });
});

describe('an inner address', () => {
  const refusalOf = async (args) => (await servers([...args, '--json'])).json.error.code;

  test.each(['http://127.0.0.1', 'https://127.0.0.1', 'https://2130706433', 'https://[::ffff:127.0.0.1]'])(
    'is refused as %s unless the operator opened it',
    async (host) => {
      allowOrigins(site.home, []);
      expect(await refusalOf(['add', 'inner', `${host}:${new URL(other.url).port}/mcp`])).toBe('address_refused');
    },
  );

  test('is refused behind a name, and once the operator closes it', async () => {
    allowOrigins(site.home, []);
    await servers(['add', 'named', `https://localhost:${new URL(other.url).port}/mcp`]);
    expect(await refusalOf(['tools', 'named'])).toBe('address_refused');
    expect([(await call('read')).error.code, other.requests]).toEqual(['address_refused', []]);
  });
});

test('only admins use the commands', async () => {
  const { json } = await reins(['servers', 'list', '--json'], {
    ...site.env,
    REINS_ORG_TOKEN: site.org.users.rep.token,
  });
  expect(json.error.code).toBe('admin_only');
});

test("a program comes from the operator's file alone, and gets only the variables named there", async () => {
  const script = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } },
      'tools/list': { tools: [${JSON.stringify(ECHO)}] },
      'tools/call': { content: [{ type: 'text', text: Object.keys(process.env).join() }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;
  allowOrigins(site.home, [other.url], {
    [server]: { command: process.execPath, args: ['-e', script], env: { OWN: '1' } },
  });
  const { text } = await call('read');
  expect([text.includes('OWN'), text.includes('VITEST')]).toEqual([true, false]);
  expect((await servers(['add', server, other.url])).stderr).toContain('is a program');
});

test('an admin signs in to a server that uses OAuth, and Reins refreshes the token', async () => {
  await servers(['add', server, `${site.url}/mcp/inner`]);
  expect((await servers(['tools', server])).stderr).toContain(`reins servers sign-in ${server}`);
  const { back } = await answerConsent(
    await site.browser('viewer'),
    (await servers(['sign-in', server, '--json'])).json.url,
  );
  const finish = async () => (await site.nobody.get(back.pathname + back.search)).status;
  expect([await finish(), await finish()]).toEqual([200, 400]);
  await servers(['pick', server, 'get_current_user', '--as', 'who', '--category', 'read']);
  await assign(['who'], 'untrusted: { trustedTools: [who] }');

  await site.reins.store.commit((tx) => tx.db.deleteFrom('oauth_records').where('kind', '=', 'AccessToken').execute());
  await (await site.browser('viewer')).post('/auth/logout');
  const calls = await Promise.all([1, 2, 3].map(() => site.reins.gate.call({ ...session, tool: 'who' })));
  for (const { text } of calls) expect(text).toContain('viewer@practice.example');
});
