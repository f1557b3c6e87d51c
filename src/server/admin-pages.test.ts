import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { MOCK_MODEL_KEY, startMockModel } from '../../test/support/mock-model.ts';
import { allowOrigins } from '../../test/support/other-server.ts';
import { useServer } from '../../test/support/server.ts';

const AGENT = { agent: 'test', audience: 'everyone', tools: ['get_record', 'list_objects', 'revenue'] };
const site = useServer({
  env: { ANTHROPIC_API_KEY: 'the-operators-own' },
  definitions: `
tool: revenue
kind: soql-template
description: List the revenue of each account.
query: SELECT AnnualRevenue FROM Account
---
tool: list_objects
kind: built-in
scope: { channels: [chat] }
---
${JSON.stringify(AGENT)}`,
});
let [admin, model, elsewhere] = [];
beforeAll(async () => {
  [admin, model, elsewhere] = await Promise.all([site.browser('admin'), startMockModel(), startMockModel()]);
  for (const each of [model, elsewhere]) each.otherwise(() => 'OK');
});
afterAll(() => Promise.all([model.close(), elsewhere.close()]));

describe('an agent in the editor', () => {
  const review = async (keys) => (await admin.post('/api/impact/agent', { definition: { ...AGENT, ...keys } })).body;

  test.each([
    {},
    { maxTools: 3, tools: [...AGENT.tools, 'create_records'] },
    { access: { Case: { operations: ['read'] } } },
  ])('costs what it will once saved: %j', async (keys) => {
    const agent = `copy_${Object.keys(keys).length}`;
    const { impact } = await review({ ...keys, agent });
    await site.apply(JSON.stringify({ ...AGENT, ...keys, agent }));
    expect(impact.tokens).toBe((await admin.get(`/api/agents/${agent}/impact`)).body.tokens);
  });

  test('is told what it widens, and only that', async () => {
    expect((await review({ tools: ['get_record'] })).impact.widenings).toEqual([]);
    expect((await review({ tools: [...AGENT.tools, 'delete_records'] })).impact.widenings.join()).toMatch(/delete/);
  });
});

describe('why a tool is missing', () => {
  const explain = async (body) => (await admin.post('/api/agents/test/explain', body)).body;

  test("is judged with the user's own sign-in, and audited", async () => {
    expect(await explain({ tool: 'revenue' })).toEqual({ standing: 'offered' });
    const userId = site.org.users.viewer.id;
    const { standing, reason } = await explain({ tool: 'revenue', userId });
    expect([standing, reason.message]).toEqual(['missing', expect.stringContaining('AnnualRevenue')]);
    const entries = (await admin.get('/api/audit?type=offer.explained&details=true')).body;
    expect(entries).toMatchObject([{ userId: site.org.users.admin.id, payload: { forUser: userId } }]);
  });

  test('names the channel, a missing assignment, or that it cannot be known', async () => {
    expect((await explain({ tool: 'list_objects', channel: 'mcp' })).reason.code).toBe('out_of_scope');
    expect((await explain({ tool: 'send_email' })).reason.code).toBe('tool_not_assigned');
    expect(await explain({ tool: 'revenue', userId: '005000000000zzzAAA' })).toEqual({ standing: 'unknown' });
  });
});

describe('the saved model', () => {
  const save = (change) => admin.send('PUT', '/api/model', { model: 'anthropic:mock', url: model.url, ...change });

  test('may not be at an inner address until the operator opens it', async () => {
    const settings = { model: 'anthropic:mock', url: model.url };
    for (const reply of [await save(), await admin.post('/api/model/test', { settings })]) {
      expect(reply.body.error.code).toBe('address_refused');
    }
    expect(model.requests).toEqual([]);
    allowOrigins(site.home, [model.url, elsewhere.url]);
  });

  test('serves chat and the command line, and its key is never shown or stored in the clear', async () => {
    const saved = await save({ key: MOCK_MODEL_KEY });
    expect(saved.body.saved).toEqual({ model: 'anthropic:mock', url: model.url, hasKey: true });
    await save({ contextTokens: 50_000 });
    expect((await admin.post('/api/conversations', { agent: 'test', text: 'Hi' })).events.at(-1).type).toBe('done');
    expect((await reins(['chat', 'test', '-m', 'Hi'], site.env)).stdout).toContain('OK');
    expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual([MOCK_MODEL_KEY, MOCK_MODEL_KEY]);
    const stored = await site.reins.store.db.selectFrom('secrets').selectAll().execute();
    expect(JSON.stringify([stored, await admin.get('/api/audit?details=true')])).not.toContain(MOCK_MODEL_KEY);
  });

  test("sends neither its key nor the operator's to another address", async () => {
    const settings = { model: 'anthropic:mock', url: elsewhere.url };
    const replies = [
      await save(settings),
      await save({ model: 'openai:mock' }),
      await admin.post('/api/model/test', { settings }),
    ];
    for (const reply of replies) expect(reply.body.error.code).toBe('model_key_needed');
    expect((await admin.post('/api/model/test', { settings: { ...settings, key: '' } })).body.problem).toBeUndefined();
    expect(elsewhere.requests.map(({ headers }) => headers['x-api-key'])).toEqual(['']);
  });

  test('is gone once removed', async () => {
    await admin.send('DELETE', '/api/model');
    expect((await admin.get('/api/me')).body.noModel.code).toBe('no_model');
  });
});
