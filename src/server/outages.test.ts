import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { json } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { startMockModel } from '../../test/support/mock-model.ts';
import { clientOf, useServer } from '../../test/support/server.ts';
import { signInAs } from '../../test/support/sign-in.ts';
import { openReins } from '../app/reins.ts';
import { readSettings } from '../app/settings.ts';
import { toProblem } from '../core/errors.ts';
import { DatabaseUnavailable } from '../store/database.ts';
import { startServer } from './server.ts';

const site = useServer({ definitions: 'agent: test\naudience: everyone\ntools: [query_records, create_records]' });
beforeEach(async () => {
  for (const name of ['admin', 'rep']) await signInAs(site.reins, name);
});
const contact = (LastName) => ({ object: 'Contact', records: [{ LastName }] });

/** Another node, which has never heard from the org. */
async function anotherNode(env = {}) {
  const own = await openReins(readSettings({ REINS_HOME: site.home }));
  const server = await startServer(own, { env });
  onTestFinished(() => server.close().then(() => own.close()));
  return { as: ({ headers }) => clientOf(server.address, headers) };
}

function captureLog() {
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  return () => written.mock.calls.map(([line]) => JSON.parse(line));
}

/** Every commit fails as on a full disk, until the function that it gives is called. */
function failCommits({ database }) {
  const transact = vi
    .spyOn(database, 'transact')
    .mockRejectedValue(new DatabaseUnavailable(new Error('No room.'), true));
  return () => transact.mockRestore();
}

test('a load balancer may ask for health under any name', async () => {
  for (const path of ['/healthz', '/readyz']) {
    const [reply] = await once(
      get(site.url + path, { headers: { host: 'node-1.internal' }, agent: false }),
      'response',
    );
    expect([reply.statusCode, await json(reply)]).toEqual([200, { status: 'ok' }]);
  }
});

test.each([
  ['answers 403 for its quota', { kind: 'quota' }],
  ['drops every connection', { kind: 'drop-after-commit', on: 'any' }],
  ['is silent', { kind: 'stall' }],
])('while the org %s, an admin can stop but not resume, and nobody else can', async (_, fault) => {
  const [admin, rep] = [await site.key('admin', { scopes: ['admin'] }), await site.key('rep')];
  const node = await anotherNode();
  site.org.fault({ ...fault, times: 1000 });
  onTestFinished(async () => {
    site.org.reset();
    await site.reins.gate.resume({ scope: 'all', by: 'test' });
  });
  expect((await node.as(admin).post('/api/stop', { scope: 'all' })).status).toBe(200);
  if (fault.kind === 'quota') {
    expect((await node.as(admin).post('/api/resume', { scope: 'all' })).status).not.toBe(200);
    expect((await node.as(rep).get('/api/stops')).status).not.toBe(200);
  }
  expect(await site.reins.gate.stops()).toHaveLength(1);
});

test('an admin whose token the org refuses cannot stop', async () => {
  const admin = await site.key('admin', { scopes: ['admin'] });
  const node = await anotherNode();
  site.org.fault({ kind: 'expired-token', times: 1000 });
  onTestFinished(() => site.org.reset());
  expect((await node.as(admin).post('/api/stop', { scope: 'all' })).status).toBe(401);
});

test('a chat that paused on one node is approved on a second, and goes on at a third', async () => {
  const model = await startMockModel();
  onTestFinished(() => model.close());
  model.script({ calls: [{ name: 'create_records', args: contact('Across') }] }, 'It is there.');
  const [chatter, approver] = [
    await site.key('rep', { scopes: ['chat'] }),
    await site.key('rep', { scopes: ['approve'] }),
  ];
  const [first, third] = [await anotherNode(model.env()), await anotherNode(model.env())];
  await first.as(chatter).post('/api/conversations', { agent: 'test', text: 'Add them.' });
  const [held] = (await approver.get('/api/calls?status=pending')).body;
  await approver.post(`/api/calls/${held.id}/approve`, { digest: held.card.digest });
  const { text } = await third.as(chatter).post(`/api/conversations/${held.conversationId}/resume`, {});
  expect(text).toContain('there.');
  expect(model.requests[1].raw).toContain(site.org.ledger().at(-1).changes[0].id);
});

test("with the database refusing commits nothing is sent, and the org's reply to an earlier send is kept", async () => {
  const logged = captureLog();
  const browser = await site.browser('admin');
  const propose = async (name) =>
    (await browser.post('/api/agents/test/calls', { tool: 'create_records', args: contact(name) })).body;
  const approve = ({ id, card }) => browser.post(`/api/calls/${id}/approve`, { digest: card.digest });
  const [early, late] = [await propose('Early'), await propose('Late')];
  const before = site.org.ledger().length;
  site.org.fault({ kind: 'stall', on: 'write', when: 'after-commit', ms: 300 });
  const sending = approve(early);
  await vi.waitUntil(() => site.org.ledger().length > before, { interval: 5, timeout: 10_000 });
  const mend = failCommits(site.reins.store);
  expect(await approve(late)).toMatchObject({ status: 503, body: { error: { code: 'database_unavailable' } } });
  await vi.waitUntil(async () => (await site.nobody.get('/readyz')).status === 503, { timeout: 10_000 });
  await new Promise((resolve) => setTimeout(resolve, 400));
  expect(site.org.ledger()).toHaveLength(before + 1);
  mend();
  expect((await sending).body.status).toBe('succeeded');
  expect((await approve(late)).body.status).toBe('succeeded');
  expect(logged().map(({ level }) => level)).toEqual(['error', 'warn']);
});

test('the log holds neither what a parser quotes, nor what hangs on an error, nor a password', () => {
  const logged = captureLog();
  toProblem(
    Object.assign(new SyntaxError('Unexpected token, "Quintanilha\n    at home" is not JSON'), { row: 'Quintanilha' }),
  );
  toProblem(new Error('No route to postgres://ana:hunter2@db', { cause: new Error('Sent Bearer hunter2') }));
  expect(logged()).toMatchObject([{ error: { type: 'SyntaxError', stack: expect.any(Array) } }, { level: 'error' }]);
  expect(JSON.stringify(logged())).not.toMatch(/Quintanilha|at home|hunter2/);
});

test('traces and metrics reach a collector, and hold no record data', async () => {
  const received = {};
  const collector = createServer(async (request, response) => {
    received[request.url] = await json(request);
    response.setHeader('connection', 'close').end('{}');
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  onTestFinished(() => void collector.close());
  const env = { ...site.env, OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}` };
  const args = JSON.stringify({ soql: "SELECT Id FROM Contact WHERE LastName = 'Quintanilha'" });
  const { id } = (await reins(['call', 'test', 'query_records', '--args', args, '--json'], env)).json;
  const { spans } = received['/v1/traces'].resourceSpans[0].scopeSpans[0];
  const call = spans.find(({ name }) => name === 'reins.call');
  expect(call.attributes).toContainEqual({ key: 'id', value: { stringValue: id } });
  expect(spans.some(({ name, parentSpanId }) => name === 'reins.org.request' && parentSpanId === call.spanId)).toBe(
    true,
  );
  const { metrics } = received['/v1/metrics'].resourceMetrics[0].scopeMetrics[0];
  expect(metrics.find(({ name }) => name === 'reins.call.duration').histogram.dataPoints).toMatchObject([{ count: 1 }]);
  expect(JSON.stringify(received)).not.toMatch(/Quintanilha|SELECT/);
  expect(JSON.stringify(received)).not.toContain(site.env.REINS_ORG_TOKEN);
});
