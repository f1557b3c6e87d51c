import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { openReins } from '../src/app/reins.ts';
import { readSettings } from '../src/app/settings.ts';
import { reins } from './support/cli.ts';
import { startTestServer } from './support/server.ts';
import { callOf, startWorkspace, type Workspace } from './support/workspace.ts';

const AGENTS = `
agent: reader
tools: [query_records]
audience: everyone
budgets: { rowsReadPerDay: 51 }
---
agent: clerk
tools: [create_records]
audience: everyone
approvalRules:
  - { name: New accounts, object: Account, approval: second-person, approvers: { groups: [Managers] } }
`;

let space: Workspace;
beforeAll(async () => {
  space = await startWorkspace(AGENTS);
});
beforeEach(() => space.org.reset());
afterAll(() => space.close());

const account = (Name) => ({ object: 'Account', records: [{ Name }] });
const run = (user, ...args) => reins([...args, '--json'], space.env(user));
const propose = async (name) =>
  (await run('rep', 'call', 'clerk', 'create_records', '--args', JSON.stringify(account(name)))).json;

test('two processes share one budget', async () => {
  const clients = await Promise.all([space.mcp(['reader'], 'rep'), space.mcp(['reader'], 'rep')]);
  const read = (client) =>
    client.callTool({ name: 'query_records', arguments: { soql: 'SELECT Id FROM Account LIMIT 2' } });
  const results = await Promise.all(Array.from({ length: 40 }, (_, at) => read(clients[at % 2])));
  const statuses = results.map((result) => callOf(result).status);
  expect(statuses.filter((status) => status === 'succeeded')).toHaveLength(25);
  expect(statuses.filter((status) => status === 'refused')).toHaveLength(15);
});

test("a call approved with only the approver's token waits for the requester's connection", async () => {
  const { id } = await propose('Handed on');
  expect((await run('support', 'calls', '--to-approve')).json).toMatchObject([{ id }]);
  for (const _ of ['once', 'again']) {
    const approved = await run('support', 'approve', id);
    expect([approved.code, approved.json.status]).toEqual([0, 'approved']);
    expect(approved.json.text).toContain('not sent yet');
  }
  expect(space.org.ledger()).toEqual([]);

  const requesters = await openReins(readSettings(space.env('rep')));
  onTestFinished(() => requesters.close());
  await requesters.signIn();
  await requesters.gate.recover();
  const created = await space.query("SELECT CreatedById FROM Account WHERE Name = 'Handed on'");
  expect(created).toMatchObject([{ CreatedById: space.org.users.rep.id }]);
});

test('an approval counts for nothing once its approver has left the group', async () => {
  const { id } = await propose('Too late');
  await run('support', 'approve', id);
  const where = `UserOrGroupId = '${space.org.users.support.id}' AND Group.DeveloperName = 'Managers'`;
  const [{ Id }] = await space.query(`SELECT Id FROM GroupMember WHERE ${where}`);
  expect((await space.admin.send({ method: 'DELETE', path: `sobjects/GroupMember/${Id}` })).outcome).toBe('answered');
  expect((await run('rep', 'approve', id)).json).toMatchObject({
    status: 'cancelled',
    error: { code: 'approver_changed' },
  });
});

test("the API has the approver's inbox, for a browser or a key that may approve", async () => {
  const site = await startTestServer({ definitions: AGENTS, org: space.org });
  onTestFinished(() => site.close());
  const [rep, manager] = [await site.browser('rep'), await site.browser('support')];
  const { body: held } = await rep.post('/api/agents/clerk/calls', { tool: 'create_records', args: account('By API') });
  const [calling, approving] = [
    await site.key('support', { scopes: ['call'] }),
    await site.key('support', { scopes: ['approve'] }),
  ];
  expect((await manager.get('/api/calls?toApprove=true')).body).toMatchObject([{ id: held.id }]);
  expect((await calling.get('/api/calls?toApprove=true')).status).toBe(403);
  expect([
    (await calling.get(`/api/calls/${held.id}`)).status,
    (await approving.get(`/api/calls/${held.id}`)).status,
  ]).toEqual([404, 200]);
  const approved = await manager.post(`/api/calls/${held.id}/approve`, { digest: held.card.digest });
  expect(approved.body.status).toBe('succeeded');
});
