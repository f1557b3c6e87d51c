import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newHome, POSTGRES } from '../../../test/support/home.ts';
import { openStore } from '../../store/store.ts';
import { Background } from './background.ts';

async function start(nodes, tasks) {
  const home = await newHome();
  const stores = await Promise.all(Array.from({ length: nodes }, () => openStore({ home })));
  const running = stores.map((store) => new Background(store, tasks));
  onTestFinished(async () => {
    await Promise.all(running.map((each) => each.close()));
    await Promise.all(stores.map((store) => store.close()));
    rmSync(home, { recursive: true });
  });
}

test('a task waits for its last round, unless it may overlap', async () => {
  const rounds = { alone: 0, overlapping: 0 };
  let end;
  const ended = new Promise((resolve) => {
    end = resolve;
  });
  const task = (name) => ({ everyMs: 5, run: () => ++rounds[name] && ended });
  await start(1, { alone: task('alone'), overlapping: { ...task('overlapping'), overlaps: true } });
  await vi.waitUntil(() => rounds.overlapping > 3, { timeout: 10_000 });
  expect(rounds.alone).toBe(1);
  end();
});

test.runIf(POSTGRES)('three nodes that start together run a task about once a period between them', async () => {
  const times = [];
  await start(3, { tick: { everyMs: 1000, run: async () => times.push(Date.now()) } });
  await vi.waitUntil(() => times.length >= 6, { timeout: 50_000 });
  expect(times[5] - times[0]).toBeGreaterThan(3000);
});
