import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { newHome } from '../../test/support/home.ts';
import { indexNextBlock } from './audit-blocks.ts';
import { listAudit, matchingEntries } from './audit-list.ts';
import { openStore } from './store.ts';

test('a search through the blocks finds what a scan finds, though the clock went back', async () => {
  let now = 0;
  const home = await newHome();
  const store = await openStore({ home, clock: () => now });
  onTestFinished(() => store.close().then(() => rmSync(home, { recursive: true })));
  const times = [5, 9, 2, 7, 7, 3, 8].map((day) => day * 1e8);
  for (const [batch, time] of times.entries()) {
    now = time;
    await store.commit((tx) => {
      for (let at = 0; at < 1000; at++) {
        const tool = at % 400 === 47 ? `rare${batch % 3}` : undefined;
        tx.audit({ type: `t${at % 2}`, userId: `u${batch % 2}`, agent: `a${at % 3}`, tool, payload: {} });
      }
    });
  }
  await Promise.all([indexNextBlock(store), indexNextBlock(store)]);
  while (await indexNextBlock(store));
  expect(await store.db.selectFrom('audit_blocks').select('block').distinct().execute()).toHaveLength(3);

  const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
  const queries = fc.record({
    type: maybe('t0', 't1'),
    userId: maybe('u0', 'u1'),
    agent: maybe('a0', 'a2'),
    tool: maybe('rare0', 'rare2', 'none'),
    from: maybe(2.5e8, 6e8),
    to: maybe(4e8, 7.5e8),
    before: maybe(2047, 2048, 2049, 5000, 6144),
    limit: fc.constantFrom(1, 5, 30),
  });
  const property = fc.asyncProperty(queries, async ({ before, limit, ...filter }) => {
    const scan = matchingEntries(store.db, filter).where('audit.seq', '<', before ?? 1e6);
    const expected = await scan.orderBy('audit.seq', 'desc').limit(limit).execute();
    const found = await listAudit(store, { ...filter, before, limit });
    expect(found.map(({ seq }) => seq)).toEqual(expected.map(({ seq }) => seq));
  });
  await fc.assert(property, { numRuns: 60 });
});
