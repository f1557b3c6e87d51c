import { randomBytes } from 'node:crypto';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startMockModel } from '../../test/support/mock-model.ts';
import { clientOf, useServer } from '../../test/support/server.ts';
import { openReins } from '../app/reins.ts';
import { readSettings } from '../app/settings.ts';
import { startServer } from './server.ts';

let model;
const site = useServer(async () => {
  model = await startMockModel();
  const agent = (name) =>
    `agent: ${name}\naudience: everyone\ntools: [get_current_user, create_records, update_records]`;
  return { definitions: `${agent('test')}\n---\n${agent('other')}`, env: model.env() };
});
afterAll(() => model.close());

const CALLS = '/api/agents/test/calls';
const newCase = (Subject) => ({ tool: 'create_records', args: { object: 'Case', records: [{ Subject }] } });
const casesCalled = async (subject) =>
  (
    await (
      await site.reins.gate.reader(site.org.users.admin.id)
    ).query(`SELECT Id FROM Case WHERE Subject = '${subject}'`)
  ).records;

describe('calls', () => {
  test('a key proposes, its person approves that card on another node, and the record is made once', async () => {
    const [key, browser] = [await site.key('support'), await site.browser('support')];
    const propose = async () => (await key.post(CALLS, newCase('Once'), { 'idempotency-key': 'k1' })).body;
    const held = await propose();
    expect(held).toMatchObject({ status: 'pending', channel: 'api' });
    expect(held.text).toContain(`${site.url}/approvals/${held.id}`);

    const second = await openReins(readSettings(site.env));
    await second.signIn(site.org.users.support.token);
    const node = await startServer(second, { env: { REINS_PUBLIC_URL: site.url } });
    onTestFinished(() => node.close().then(second.close));
    const approve = (body) => clientOf(node.address, browser.headers).post(`/api/calls/${held.id}/approve`, body);
    expect([(await approve({})).status, (await approve({ digest: 'other' })).status]).toEqual([400, 409]);
    expect(await casesCalled('Once')).toHaveLength(0);
    expect((await approve({ digest: held.card.digest })).body.status).toBe('succeeded');
    expect(await propose()).toMatchObject({ id: held.id, status: 'succeeded' });
    expect(await casesCalled('Once')).toHaveLength(1);
  });

  test("a key that is bound to an agent reaches nothing of another, nor everyone's calls", async () => {
    const [browser, key] = [
      await site.browser('admin'),
      await site.key('admin', { agent: 'test', scopes: ['call', 'chat'] }),
    ];
    const call = (await browser.post('/api/agents/other/calls', { tool: 'get_current_user' })).body;
    model.script('Hello.');
    const [{ id }] = (await browser.post('/api/conversations', { agent: 'other', text: 'Hi' })).events;
    const replies = await Promise.all([
      key.post('/api/agents/other/calls', { tool: 'get_current_user' }),
      key.get('/api/agents/other/offer'),
      key.post('/api/conversations', { agent: 'other', text: 'Hi' }),
      key.get('/api/calls?everyone=true'),
      key.get('/api/conversations?everyone=true'),
      key.get(`/api/calls/${call.id}`),
      key.get(`/api/conversations/${id}`),
      key.post(`/api/conversations/${id}/messages`, { text: 'Hi' }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403, 404, 404, 404]);
    expect((await key.get('/api/agents')).body.map(({ name }) => name)).toEqual(['test']);
    expect([(await key.get('/api/calls')).body, (await key.get('/api/conversations')).body]).toEqual([[], []]);
  });

  test('a stop refuses calls until it is lifted', async () => {
    const [admin, key] = [await site.key('admin', { scopes: ['admin'] }), await site.key('rep')];
    const read = async () => (await key.post(CALLS, { tool: 'get_current_user' })).body;
    await admin.post('/api/stop', { scope: 'user', target: site.org.users.rep.username, reason: 'Checking' });
    expect((await read()).error.code).toBe('stopped');
    expect((await key.get('/api/stops')).body).toMatchObject([{ reason: 'Checking' }]);
    expect((await (await site.key('viewer')).get('/api/stops')).body).toEqual([]);
    await admin.post('/api/resume', { scope: 'user', target: site.org.users.rep.id });
    expect((await read()).status).toBe('succeeded');
  });

  test("the audit finds a record's entries, and shows others none of them", async () => {
    const [owner, other, admin] = await Promise.all(['support', 'rep', 'admin'].map(site.browser));
    const held = (await owner.post(CALLS, newCase('Audited'))).body;
    await owner.post(`/api/calls/${held.id}/approve`, { digest: held.card.digest });
    const [{ Id }] = await casesCalled('Audited');
    const search = `/api/audit?recordId=${Id.slice(0, 15)}&details=true`;
    for (const reader of [owner, admin]) {
      const { body, text } = await reader.get(search);
      expect(new Set(body.map(({ callId }) => callId))).toEqual(new Set([held.id]));
      expect(text).toContain('Audited');
    }
    expect((await other.get(search)).body).toEqual([]);
    expect((await other.get(`/api/audit?userId=${held.userId}`)).status).toBe(403);
    expect((await admin.get(`/api/audit?callId=${held.id}&type=call.approved`)).body).toHaveLength(1);
    expect((await admin.get(`/api/audit?callId=${held.id}&to=2020-01-01T00:00:00Z`)).body).toEqual([]);
  });
});

describe('chat', () => {
  test('streams to a card, and goes on after the approval', async () => {
    const browser = await site.browser('support');
    model.script(
      { calls: [{ name: 'create_records', args: newCase('Chatted').args }] },
      'It is open.\n\nAnything else?',
    );
    const { events } = await browser.post('/api/conversations', { agent: 'test', text: 'Open a case' });
    expect(events.map(({ type }) => type)).toEqual(['conversation', 'tool-started', 'call', 'paused']);
    const [{ id }, [held]] = [events[0], events.at(-1).waiting];
    await browser.post(`/api/calls/${held.id}/approve`, { digest: held.card.digest });
    const resumed = (await browser.post(`/api/conversations/${id}/resume`)).events;
    expect(resumed.map(({ delta }) => delta ?? '').join('')).toBe('It is open.\n\nAnything else?');
    const { entries } = (await browser.get(`/api/conversations/${id}/timeline`)).body;
    const { position } = entries.findLast(({ type }) => type === 'reply');
    const sent = await browser.get(`/api/conversations/${id}/requests/${position}`);
    expect(sent.body).toEqual({ body: model.requests.at(-1).raw, exact: true });
  });

  test.each([
    [false, 'idle'],
    [true, 'failed'],
  ])('with cancelOnClose %s, a client that leaves finds the conversation %s', async (cancelOnClose, status) => {
    const key = await site.key('rep', { scopes: ['chat'] });
    let answer;
    model.script(() => new Promise((resolve) => (answer = resolve)));
    const reply = await fetch(`${site.url}/api/conversations`, {
      method: 'POST',
      headers: { ...key.headers, 'content-type': 'application/json' },
      body: JSON.stringify({ agent: 'test', text: 'Hi', cancelOnClose }),
    });
    await vi.waitUntil(() => answer, 10_000);
    await reply.body.cancel();
    const latest = async () => (await key.get('/api/conversations?limit=1')).body[0].status;
    if (!cancelOnClose && (await latest()) === 'running') answer('Late.');
    await expect.poll(latest, { timeout: 10_000 }).toBe(status);
    answer('Too late.');
  });
});

test('a file larger than a JSON body comes back whole, as a download', async () => {
  const [browser, bytes] = [await site.browser('rep'), randomBytes(2.5 * 2 ** 20)];
  const file = (await browser.post(`/api/files?name=${encodeURIComponent('ação "1".html')}`, bytes)).body;
  const reply = await fetch(`${site.url}/api/files/${file.handle}/content`, { headers: browser.headers });
  expect(bytes.equals(Buffer.from(await reply.arrayBuffer()))).toBe(true);
  expect(reply.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''a%C3%A7%C3%A3o%20%221%22.html");
});

test('definitions: faults come key by key, a late save is a conflict, and an export applies unchanged', async () => {
  const admin = await site.browser('admin');
  const save = (more, baseVersion) =>
    admin.post('/api/definitions', { definition: { agent: 'new', ...more }, baseVersion });
  expect(await save({ maxTools: 500 }, 0)).toMatchObject({ status: 422, body: { errors: [{ key: 'maxTools' }] } });
  await save({ prompt: 'One' }, 0);
  await save({ prompt: 'Two' }, 1);
  expect(await save({ prompt: 'Late' }, 1)).toMatchObject({
    status: 409,
    body: { error: { code: 'version_conflict' } },
  });
  await admin.post('/api/definitions/agent/new/restore', { version: 1, baseVersion: 2 });
  expect((await admin.get('/api/definitions/agent/new')).body).toMatchObject({
    version: 3,
    definition: { prompt: 'One' },
  });
  const { changes } = (await admin.post('/api/definitions/apply', (await admin.get('/api/definitions/export')).body))
    .body;
  expect(changes.map(({ outcome }) => outcome)).toEqual(['unchanged', 'unchanged', 'unchanged']);
});
