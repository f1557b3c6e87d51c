import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { startHarness } from '../../../test/support/harness.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { conversationAsCases } from '../../app/cases/from-conversation.ts';
import { replay } from '../../app/replay/replay.ts';
import { checkDefinitions } from '../../definitions/apply.ts';

const TOOL = `tool: set_status
kind: record-action
description: Set the status of one case.
object: Case
operation: update
fields: { Status: { enum: [New, Working, Closed] } }
where: IsClosed = false`;
const AGENT = 'agent: test\naudience: everyone\ntools: [set_status, get_record]';
const rule = (approval) =>
  `${AGENT}\napprovalRules: [{ name: Closing, object: Case, when: "changed.Status && new.Status == 'Closed'", approval: ${approval} }]`;

const folder = mkdtempSync(join(tmpdir(), 'reins-'));
let harness;
let env;
let id;

beforeAll(async () => {
  harness = await startHarness({ definitions: `${TOOL}\n---\n${AGENT}` });
  const { org, home, as } = harness;
  env = { REINS_HOME: home, REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
  id = org.references.get('case34');
  await as('support').act('set_status', { id, Status: 'Closed' });
  await as('support').call('get_record', { id });
  await as('admin').call('set_status', { id: org.references.get('case52'), Status: 'Escalated' });
});
afterAll(async () => {
  await harness.close();
  rmSync(folder, { recursive: true });
});

function replayed(text, { user = 'admin', ownOnly = false } = {}) {
  const review = (org) => checkDefinitions(harness.store, org, [{ path: 'draft.yaml', text }]);
  return replay(harness, { userId: harness.org.users[user].id, review, ownOnly });
}
const differences = ({ calls }) =>
  calls.filter(({ saved, changed }) => saved !== changed).map((call) => `${call.tool} ${call.saved} > ${call.changed}`);

test.each([
  [rule('refuse'), ['set_status held > refused']],
  [rule('second-person'), ['set_status held > second-person']],
  [rule('automatic'), ['set_status held > let-through']],
  [TOOL.replace('Closed]', 'Escalated]'), ['set_status refused > held', 'set_status held > refused']],
  [TOOL.replace('one case', 'a case'), []],
  [AGENT.replace(', get_record', ''), ['get_record let-through > refused']],
  [AGENT.replace('audience: everyone', ''), ['get_record let-through > refused', 'set_status held > refused']],
])('shows what a change would do, even to a call that has since closed its record: %#', async (text, expected) => {
  expect(differences(await replayed(text))).toEqual(expected);
});

test('sends nothing, stores nothing, and leaves the saved tool as it is', async () => {
  const state = async () => [harness.org.ledger(), await harness.store.db.selectFrom('head').selectAll().execute()];
  const before = await state();
  await replayed(`${TOOL.replace('Closed]', 'Escalated]')}\n---\n${rule('automatic')}`);
  expect(await state()).toEqual(before);
  const { tools } = await harness.as('support').offer();
  expect(tools.find(({ name }) => name === 'set_status').inputSchema.properties.Status.enum).toContain('Closed');
});

test("is for admins, and keeps other people's calls from one who may not read it", async () => {
  await expect(replayed(rule('refuse'), { user: 'rep' })).rejects.toThrow('Only admins');
  expect(JSON.stringify(await replayed(rule('refuse')))).toContain(id);
  const guarded = await replayed(rule('refuse'), { ownOnly: true });
  expect(guarded.calls.map(({ user }) => user)).toEqual([(await harness.reader().user()).name]);
  expect(JSON.stringify(guarded)).not.toContain(id.slice(0, 15));
});

test("the command never lends the admin's sign-in to another user's call", async () => {
  const draft = join(folder, 'draft.yml');
  writeFileSync(draft, TOOL.replace('Closed]', 'Escalated]'));
  const { stdout } = await reins(['replay', draft], env);
  rmSync(draft);
  expect(stdout).toContain('refused → held');
  expect(stdout).toContain('1 of 1 replayed calls');
  expect(stdout).toContain('1 could not be replayed, because their user is not signed in here');
});

test('a saved conversation passes as a test, whether its records are found again or created', async () => {
  const model = await startMockModel();
  const target = harness.org.references.get('case70');
  const calls = [{ name: 'set_status', args: { id: target, Status: 'Working' } }];
  model.script({ calls }, 'It costs $nothing, and is being worked on.');
  await reins(['chat', 'test', '-m', `Start on ${target}`], { ...env, ...model.env() });
  const [held] = await harness.gate.list(harness.org.users.admin.id, { statuses: ['pending'] });
  await harness.as('admin').approve(held);
  await model.close();

  writeFileSync(join(folder, 'agents.yaml'), `${TOOL}\n---\n${AGENT}`);
  const file = join(folder, 'tests/found.yaml');
  expect((await reins(['save-case', file], env)).stdout).toContain('holds real text');
  expect(readFileSync(file, 'utf8')).toContain('message: Start on $case1');
  expect((await reins(['save-case', file], env)).stderr).toContain('already there');

  const org = harness.reader();
  const user = await org.user();
  const inProduction = { ...org, user: async () => ({ ...user, org: { ...user.org, environment: 'production' } }) };
  const gate = { get: (...args) => harness.gate.get(...args), reader: async () => inProduction };
  const created = await conversationAsCases({ store: harness.store, gate }, user.id, held.conversationId);
  expect(created).toMatch(/create: Case\n.*Status: New/s);
  writeFileSync(join(folder, 'tests/created.yaml'), created);
  expect((await reins(['test', folder, '--json'], {})).json).toMatchObject({ passed: 2, failed: 0, notRun: 2 });
});
