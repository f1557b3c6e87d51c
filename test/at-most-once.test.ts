import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'tsdown';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openReins, type Reins } from '../src/app/reins.ts';
import { readSettings } from '../src/app/settings.ts';
import { MINUTE } from '../src/core/clock.ts';
import { CASE_AGENT } from './support/case-agent.ts';
import { CLI, reins, spawnReins } from './support/cli.ts';
import { startWorkspace, type Workspace } from './support/workspace.ts';

let space: Workspace;
let here: Reins;

beforeAll(async () => {
  space = await startWorkspace(CASE_AGENT);
  here = await openReins(readSettings(space.env('support')));
  await here.signIn();
});
beforeEach(() => space.org.reset());
afterAll(async () => {
  await here.close();
  await space.close();
});

/** A create, because sending one twice leaves two records. */
async function hold(subject: string) {
  const session = { userId: space.org.users.support.id, agent: 'support', channel: 'cli' } as const;
  const call = await here.gate.call({ ...session, tool: 'open_case', args: { Subject: subject } });
  expect(call.status).toBe('pending');
  return call.id;
}

const writesOf = (subject: string) =>
  space.org.ledger().filter((entry) => JSON.stringify(entry).includes(`"${subject}"`)).length;
const run = async (...args: string[]) => (await reins([...args, '--json'], space.env('support'))).json;

async function startApprovers(count: number) {
  // Under node_modules, so that the built worker finds its dependencies.
  mkdirSync('node_modules/.cache', { recursive: true });
  const outDir = mkdtempSync(resolve('node_modules/.cache/reins-'));
  await build({
    config: false,
    entry: { worker: 'test/support/approver.worker.ts' },
    outDir,
    dts: false,
    logLevel: 'error',
  });
  const workers = Array.from({ length: count }, () =>
    fork(join(outDir, 'worker.mjs'), { env: space.env('support'), execArgv: [] }),
  );
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
    rmSync(outDir, { recursive: true });
  });
  await Promise.all(workers.map((worker) => once(worker, 'message')));
  return workers;
}

test('two processes that race for one approval send once, in 100 of 100 trials', async () => {
  const workers = await startApprovers(2);
  const senders = new Set();
  for (let trial = 0; trial < 100; trial++) {
    const id = await hold(`Race ${trial}`);
    const answers = Promise.all(workers.map(async (worker) => ({ ...(await once(worker, 'message'))[0], worker })));
    for (const worker of workers.reverse()) worker.send(id);
    for (const { status, writes, worker } of await answers) {
      expect(status).toBe('succeeded');
      if (writes > 0) senders.add(worker);
    }
    expect(writesOf(`Race ${trial}`)).toBe(1);
  }
  expect(space.org.ledger()).toHaveLength(100);
  expect(senders.size).toBe(2);
});

/** Gives the name of the step at which `reins approve` was killed, or nothing if it had fewer steps. */
async function approveAndDie(id: string, step: number) {
  const args = ['--import', new URL('support/crash.preload.js', import.meta.url).href, CLI, 'approve', id];
  const child = spawn(process.execPath, args, { env: { ...space.env('support'), KILL_AT: String(step) } });
  const [where, [code, signal]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  if (signal === 'SIGKILL') return where;
  expect({ code, where }).toEqual({ code: 0, where: '' });
}

function letLeasesRunOut() {
  const later = Date.now() + MINUTE;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(later);
  onTestFinished(() => clock.mockRestore());
}

test('kill -9 at each step of a write never gives two writes, or one without approval', async () => {
  const crashes = [];
  for (let step = 1; ; step++) {
    const subject = `Crash ${step}`;
    const id = await hold(subject);
    const where = await approveAndDie(id, step);
    if (!where) break;
    crashes.push({ id, subject, where, left: (await run('calls', id)).status });
  }
  letLeasesRunOut();

  const seen = new Set();
  for (const { id, subject, where, left } of crashes) {
    const found = (await run('calls', id)).status;
    const approved = (await run('audit', 'list', '--call', id)).some(({ type }) => type === 'call.approved');
    const before = writesOf(subject);
    const retried = (await run('approve', id)).status;
    seen.add(`${left}, later ${found}; approving again gives ${retried}`);
    if (/request|reply/.test(where)) expect(found).toBe('unknown');
    expect(before).toBeLessThanOrEqual(approved ? 1 : 0);
    expect(writesOf(subject)).toBe(retried === 'succeeded' ? 1 : before);
  }
  expect(new Set(crashes.map(({ where }) => where)).size).toBe(5);
  expect([...seen]).toEqual([
    'pending, later pending; approving again gives succeeded',
    'approved, later approved; approving again gives succeeded',
    'sending, later unknown; approving again gives unknown',
    'sending, later succeeded; approving again gives succeeded',
    'succeeded, later succeeded; approving again gives succeeded',
  ]);
  expect(await run('audit', 'verify')).toMatchObject({ intact: true });
});

test('Ctrl-C during a send waits for its outcome', async () => {
  const id = await hold('Interrupted');
  space.org.fault({ kind: 'stall', on: 'write', when: 'after-commit', ms: 400 });
  const child = spawnReins(['approve', id, '--json'], space.env('support'));
  await vi.waitUntil(() => writesOf('Interrupted') === 1, { timeout: 30_000, interval: 10 });
  child.kill('SIGINT');
  expect(JSON.parse(await text(child.stdout))).toMatchObject({ status: 'succeeded' });
});
