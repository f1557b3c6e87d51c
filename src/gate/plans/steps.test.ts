import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../core/json.ts';
import { openStore } from '../../store/store.ts';
import { addStep, stepsOf } from './steps.ts';

test('other work gets a turn between the steps of a long plan', async () => {
  const home = mkdtempSync(join(tmpdir(), 'reins-steps-'));
  const store = await openStore({ home });
  onTestFinished(() => store.close().then(() => rmSync(home, { recursive: true })));
  const row = { call_id: 'long', state: 'waiting', size: 0, succeeded: 0, skipped: 0, body: '{}' };
  await store.commit((tx) => {
    for (const position of [0, 1]) addStep(tx, { ...row, position });
  });

  const order = [];
  const call = { id: 'long', plan: { stepHashes: [sha256('{}'), sha256('{}')] } };
  for await (const { position } of stepsOf(store.db, call)) {
    order.push(position);
    if (position === 0) setImmediate(() => order.push('other'));
  }
  expect(order).toEqual([0, 'other', 1]);
});
