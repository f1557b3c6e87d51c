import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useHarness } from '../../test/support/harness.ts';
import { canMove } from '../core/call.ts';
import { DAY } from '../core/clock.ts';
import { verifyAudit } from '../store/audit-verify.ts';

const h = useHarness({ definitions: '{ agent: test, prompt: Test., tools: [create_records] }' });

const EVERYTHING = { scope: 'all', by: 'operator' };
const event = fc.record({
  what: fc.constantFrom(
    'propose',
    'propose',
    'approve',
    'approve',
    'approve',
    'deny',
    'stop',
    'resume',
    'expire',
    'fault',
  ),
  which: fc.nat(2),
});

test('no schedule of proposals, decisions, stops and faults sends a write twice or unapproved', async () => {
  const admin = h.as('admin');
  let run = 0;
  let sent = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(event, { minLength: 1, maxLength: 4 }), { minLength: 4 }), async (bursts) => {
      run++;
      h.org.reset();
      await h.gate.resume(EVERYTHING);
      const latest = [];
      const ids = new Set();
      const approved = new Set();
      const events = {
        async propose(which) {
          const call = await admin.call('create_records', {
            object: 'Contact',
            records: [{ LastName: `${run}-${which}` }],
          });
          if (call.card) latest[which] = call;
          ids.add(call.id);
        },
        approve(which) {
          approved.add(latest[which]?.id);
          return (
            latest[which] && admin.approve(latest[which]).catch((error) => expect(error.problem.code).toBe('stopped'))
          );
        },
        deny: (which) => latest[which] && admin.deny(latest[which]),
        stop: () => h.gate.stop(EVERYTHING),
        resume: () => h.gate.resume(EVERYTHING),
        expire: () => h.advance(DAY),
        fault: (which) =>
          h.org.fault({ kind: ['drop-after-commit', '503-after-commit', 'row-lock'][which], on: 'write' }),
      };
      await Promise.all([0, 1].map(events.propose));
      for (const burst of bursts) await Promise.all(burst.map(({ what, which }) => events[what](which)));

      const calls = await Promise.all([...ids].map((id) => admin.get({ id })));
      const landed = calls.filter(({ status }) => status === 'succeeded' || status === 'unknown');
      const written = h.org.ledger().map(({ changes }) => changes[0].values.LastName);
      expect(written.sort()).toEqual(landed.map(({ args }) => args.records[0].LastName).sort());
      expect(landed.filter(({ id }) => !approved.has(id))).toEqual([]);
      sent += written.length;
    }),
    { numRuns: 30 },
  );
  expect(sent).toBeGreaterThan(10);

  const status = new Map();
  let stopped = false;
  for (const { type, call_id } of await h.store.db.selectFrom('audit').selectAll().orderBy('seq').execute()) {
    if (type.startsWith('stop.')) stopped = type === 'stop.set';
    if (!type.startsWith('call.') || type === 'call.returned') continue;
    const to = type.slice('call.'.length);
    if (status.has(call_id)) expect(canMove(status.get(call_id), to)).toBe(true);
    expect(stopped && to === 'sending').toBe(false);
    status.set(call_id, to);
  }
  expect(await verifyAudit(h.store)).toMatchObject({ intact: true });
});
