import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openStore } from '../src/store/store.ts';
import { CASE_AGENT } from './support/case-agent.ts';
import { reins, reinsProcess, spawnReins } from './support/cli.ts';
import { startWorkspace, type Workspace } from './support/workspace.ts';

let space: Workspace;
let caseId: string;

beforeAll(async () => {
  space = await startWorkspace(CASE_AGENT);
  [{ Id: caseId }] = await space.query("SELECT Id FROM Case WHERE Status = 'New' AND Subject LIKE '%burrs%'");
});
beforeEach(() => space.org.reset());
afterAll(() => space.close());

const run = (...args: string[]) => reins(args, space.env('support'));
const callArgs = (tool: string, args: object) => ['call', 'support', tool, '--args', JSON.stringify(args)];
const hold = async (tool: string, args: object) => (await run(...callArgs(tool, args), '--json')).json;

test('read, hold, approve, write and audit, each in a process of its own', async () => {
  const real = (...args: string[]) => reinsProcess([...args, '--json'], space.env('support'));
  const read = await real(...callArgs('new_cases', { topic: 'burrs' }));
  expect(read).toMatchObject({ code: 0, stderr: '', json: { status: 'succeeded' } });
  expect(read.json.text).toContain(caseId.slice(0, 15));

  const held = await real(...callArgs('set_status', { id: caseId, Status: 'Working' }));
  expect(held).toMatchObject({ code: 0, json: { status: 'pending' } });
  expect(held.json.card.changes[0].fields).toMatchObject([{ field: 'Status', old: 'New', new: 'Working' }]);
  expect(space.org.ledger()).toEqual([]);

  expect(await real('approve', held.json.id)).toMatchObject({ code: 0, json: { status: 'succeeded' } });
  await run('approve', held.json.id);
  expect(space.org.ledger()).toMatchObject([{ userId: space.org.users.support.id }]);
  expect(await space.query(`SELECT Status FROM Case WHERE Id = '${caseId}'`)).toMatchObject([{ Status: 'Working' }]);

  const trail = (await run('audit', 'list', '--call', held.json.id, '--json')).json;
  expect(trail.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['call.pending', 'call.approved', 'call.succeeded']),
  );
  expect(await real('audit', 'verify')).toMatchObject({ code: 0, json: { intact: true } });
});

test('a person sees the card and what to run next, and record text cannot drive their terminal', async () => {
  const { stdout } = await run(...callArgs('open_case', { Subject: 'Leak\x1b[2K\x9b1A' }));
  expect(stdout).toContain('Leak\\u001b[2K\\u009b1A');
  expect(stdout).toContain("Siobhán O'Rourke");
  const id = /reins deny (\w+)/.exec(stdout)[1];
  expect((await run('calls', '--status', 'pending')).stdout).toContain(id);
  expect(await run('deny', id, '--reason', 'Not now', '--json')).toMatchObject({ code: 0, json: { status: 'denied' } });
  expect(await run('approve', id, '--json')).toMatchObject({ code: 1, json: { status: 'denied' } });
  expect(await run('calls', id, '--json')).toMatchObject({ code: 0, json: { status: 'denied' } });
  expect(space.org.ledger()).toEqual([]);
});

test('a refusal is a call too, and exits 1', async () => {
  const refused = await run(...callArgs('set_status', { id: caseId, Status: 'Closed' }), '--json');
  expect(refused).toMatchObject({ code: 1, json: { status: 'refused', error: { layer: 'input' } } });
});

test('under a stop an approval is refused, and resuming sends nothing', async () => {
  const { id } = await hold('open_case', { Subject: 'Stopped' });
  await run('stop', '--user', space.org.users.support.username);
  const refused = await run('approve', id, '--json');
  await run('resume', '--user', space.org.users.support.username);
  expect(refused).toMatchObject({ code: 1, json: { id, status: 'pending', error: { code: 'stopped' } } });
  expect(space.org.ledger()).toEqual([]);
  expect((await run('approve', id)).code).toBe(0);
});

test('a stale call is one command away from a fresh card', async () => {
  const { id } = await hold('set_status', { id: caseId, Status: 'Escalated' });
  await space.admin.send({ method: 'PATCH', path: `/sobjects/Case/${caseId}`, body: { Status: 'Working' } });
  expect(await run('approve', id)).toMatchObject({ code: 1, stdout: expect.stringContaining(`reins renew ${id}`) });
  const fresh = (await run('renew', id, '--json')).json;
  expect(fresh.card.changes[0].fields).toMatchObject([{ old: 'Working', new: 'Escalated' }]);
  expect((await run('approve', fresh.id)).code).toBe(0);
});

test('a lost reply is unknown until a person settles it', async () => {
  const { id } = await hold('open_case', { Subject: 'Lost reply' });
  space.org.fault({ kind: 'drop-after-commit' });
  expect(await run('approve', id)).toMatchObject({ code: 1, stdout: expect.stringContaining(`reins settle ${id}`) });
  expect(await run('settle', id, 'succeeded', '--json')).toMatchObject({ code: 0, json: { status: 'succeeded' } });
  expect(space.org.ledger()).toHaveLength(1);
});

test("a call's content is for its user and for holders of View All Data", async () => {
  const { id } = await hold('open_case', { Subject: 'Private words' });
  const details = async (user) => (await reins(['audit', 'list', '--details', '--json'], space.env(user))).stdout;
  expect(await details('support')).toContain('Private words');
  expect(await details('admin')).toContain('Private words');
  expect(await details('rep')).not.toContain('Private words');
  expect((await run('audit', 'list', '--json')).stdout).not.toContain('Private words');
  expect((await reins(['approve', id], space.env('admin'))).code).toBe(1);
  expect(space.org.ledger()).toEqual([]);
});

test('a file that cannot be read is named', async () => {
  const { json } = await run('call', 'support', 'open_case', '--file', join(space.folder, 'absent.csv'), '--json');
  expect(json.error).toMatchObject({ code: 'file_unreadable', message: expect.stringContaining('absent.csv') });
});

test('audit verify exits 1 once an entry was edited', async () => {
  const env = { REINS_HOME: join(space.folder, 'edited') };
  await reins(['stop'], env);
  const store = await openStore({ home: env.REINS_HOME });
  await store.commit((tx) => tx.db.updateTable('audit').set({ user_id: 'someone else' }).execute());
  await store.close();
  expect(await reins(['audit', 'verify', '--json'], env)).toMatchObject({ code: 1, json: { brokenAt: 1 } });
});

test('practice-org prints one line once it listens, and ends cleanly', async () => {
  const child = spawnReins(['practice-org', '--port', '0', '--json'], {});
  try {
    const [line] = await once(createInterface(child.stdout), 'line');
    const { url, users } = JSON.parse(line);
    const headers = { authorization: `Bearer ${users.rep.token}` };
    expect(await (await fetch(`${url}/services/oauth2/userinfo`, { headers })).json()).toMatchObject({
      user_id: users.rep.id,
    });
    const taken = await reins(['practice-org', '--port', new URL(url).port, '--json'], {});
    expect(taken.json.error.code).toBe('port_unavailable');
  } finally {
    child.kill();
  }
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test("with no terminal the demo plays through, and touches neither the user's home nor their org", async () => {
  const env = { ...space.env('admin'), REINS_HOME: join(space.folder, 'untouched') };
  const { code, stdout } = await reinsProcess(['demo', '--terminal'], env);
  expect(code).toBe(0);
  for (const words of ['REINS_MODEL', '→ Closed', "approves this as the demo's user", 'call.succeeded', 'intact']) {
    expect(stdout).toContain(words);
  }
  expect([existsSync(env.REINS_HOME), space.org.requests()]).toEqual([false, []]);
});
