import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { open } from '../src/index.ts';
import { startMockModel } from './support/mock-model.ts';
import { startWorkspace } from './support/workspace.ts';

let workspace;
let model;
let cases;
beforeAll(async () => {
  workspace = await startWorkspace(readFileSync('demo/agents/support.yaml', 'utf8'));
  model = await startMockModel();
  cases = await workspace.query(
    "SELECT Id, AccountId, CaseNumber FROM Case WHERE Status = 'New' AND AccountId != null",
  );
});
beforeEach(() => workspace.org.reset());
afterAll(() => Promise.all([workspace.close(), model.close()]));

test.each([
  ['ai-sdk', 0, () => ({ ANTHROPIC_BASE_URL: model.url })],
  ['anthropic', 1, () => ({ ANTHROPIC_BASE_URL: new URL(model.url).origin })],
  ['openai', 2, () => ({ OPENAI_BASE_URL: model.url })],
])('the %s example reads, proposes, and writes once the person approves', async (name, index, address) => {
  const { Id, AccountId, CaseNumber } = cases[index];
  model.script(
    { calls: [{ name: 'open_cases', args: { account_id: AccountId } }] },
    { calls: [{ name: 'update_case_status', args: { id: Id, Status: 'Working' } }] },
    'It waits for your approval.',
  );
  const env = { ...workspace.env('admin'), ...address(), ANTHROPIC_API_KEY: 'test', OPENAI_API_KEY: 'test' };
  const running = promisify(execFile)(process.execPath, [`examples/${name}.js`, 'Start on it.'], { env });
  running.child.stdin.end('y\n');
  const { stdout } = await running;

  const [read, held] = model.requests.at(-1).results;
  expect(read.text).toContain(CaseNumber);
  expect(held.text).toContain('held for approval');
  expect(stdout).toMatch(/It waits for your approval.*old: 'New'.*succeeded/s);
  expect(workspace.org.ledger()).toMatchObject([{ changes: [{ id: Id, values: { Status: 'Working' } }] }]);
});

test('a key returns the first call, and malformed arguments are refused', async () => {
  const reins = await open({ env: workspace.env('admin') });
  const agent = await (await reins.signIn()).agent('support');
  const find = () => agent.call('find_accounts', { name: 'Caf' }, { key: 'once' });
  expect((await find()).id).toBe((await find()).id);
  const reply = await agent.forOpenAi().answer({ call_id: '1', name: 'find_accounts', arguments: '{"name":' });
  expect(reply.output).toContain('invalid_arguments');
  await expect(reins.as(workspace.org.users.rep.id)).rejects.toMatchObject({ problem: { code: 'not_signed_in' } });
  await reins.close();
});
