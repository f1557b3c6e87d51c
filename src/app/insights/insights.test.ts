import { afterAll, beforeAll, expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { modelsFromEnvironment } from '../../agent/model-settings.ts';
import { DAY, HOUR } from '../../core/clock.ts';
import { openChat } from '../chat.ts';
import { advise } from './advice.ts';
import { summarize } from './roll-up.ts';
import { readInsights } from './usage.ts';

const agentWith = (tools, prompt = 'Help.') => JSON.stringify({ agent: 'test', audience: 'everyone', prompt, tools });
const TOOLS = ['get_picklist_values', 'create_records', 'list_objects'];
const harness = useHarness({ definitions: agentWith(TOOLS) });
let model;

beforeAll(async () => {
  model = await startMockModel();
  harness.advance(30 * DAY);
  await harness.apply(agentWith([...TOOLS, 'get_record']));
  const chat = openChat(harness, modelsFromEnvironment({ ...model.env('compatible'), REINS_MODEL_PRICE: '2,10' }));
  const usage = { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0 };
  const lookUp = { name: 'get_picklist_values', args: { object: 'Case', field: 'Status' } };
  for (let turn = 0; turn < 3; turn++) {
    model.script({ calls: [lookUp], usage }, { text: 'Done.', usage });
    for await (const _ of await chat.send({ userId: harness.as('admin').id, agent: 'test', text: 'Which?' }));
  }
  await chat.close();
  const [admin, lead] = [harness.as('admin'), (LastName) => ({ object: 'Contact', records: [{ LastName }] })];
  await admin.act('create_records', lead('Kept'));
  await admin.deny(await admin.call('create_records', lead('Denied')));
  await admin.call('made_up');
});
afterAll(() => model.close());

const adviceOf = async (kind) => (await advise(harness, harness.as('admin').id)).filter((each) => each.kind === kind);

test('each call and reply counts once, before and after it is rolled up, and by two processes at once', async () => {
  const [before] = await Promise.all([readInsights(harness.store, 7), summarize(harness.store)]);
  expect(before.total).toMatchObject({ calls: 6, refused: 1, denied: 1, failed: 0, modelRequests: 6, tokens: 6600 });
  expect(before.total.cost).toBeCloseTo(0.018);
  const calls = await harness.gate.list(harness.as('admin').id);
  expect(before.total.orgRequests).toBe(calls.flatMap(({ orgRequests }) => orgRequests).length);
  const byTool = Object.fromEntries(before.tools.map(({ tool, calls }) => [tool, calls]));
  expect(byTool).toEqual({ get_picklist_values: 3, create_records: 2, '(unknown)': 1 });
  expect(before.days).toHaveLength(7);

  harness.advance(2 * HOUR);
  await Promise.all([summarize(harness.store), summarize(harness.store)]);
  const rolled = await harness.store.db.selectFrom('daily_usage').select('requests').execute();
  expect(rolled.reduce((sum, { requests }) => sum + requests, 0)).toBe(6);
  expect((await readInsights(harness.store, 7)).total).toEqual({ ...before.total, cost: expect.closeTo(0.018) });
});

test('a tool is unused only once the agent has had it for four weeks', async () => {
  const unused = await adviceOf('unused');
  expect(unused.map(({ subject }) => subject)).toEqual(['list_objects']);
  expect(unused[0].savedTokens).toBe(unused[0].tokens * 6);
});

test('a repeated look-up is pointed out until the prompt has it', async () => {
  const [advice] = await adviceOf('picklist');
  expect(advice).toMatchObject({ subject: 'Case.Status', uses: 3, savedTokens: 3000 - 3 * advice.tokens });
  await harness.apply(agentWith(TOOLS, 'Statuses: {{picklist.Case.Status}}'));
  expect(await adviceOf('picklist')).toEqual([]);
});
