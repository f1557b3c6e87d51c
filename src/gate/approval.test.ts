import { sql } from 'kysely';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { useHarness } from '../../test/support/harness.ts';
import { HOUR, MINUTE } from '../core/clock.ts';
import { verifyAudit } from '../store/audit-verify.ts';

const definitions = (description = 'Set the phone of one account.', tools = 'set_phone, ') => `
tool: set_phone
kind: record-action
description: ${description}
object: Account
operation: update
fields: { Phone: {} }
---
agent: test
prompt: Test.
audience: everyone
tools: [${tools}update_records, create_records, delete_records, query_records]
`;

const h = useHarness({ definitions: definitions() });
let admin;
let account;
let serial = 0;
beforeEach(async () => {
  admin = h.as('admin');
  [account] = await h.query('SELECT Id, Name, Phone FROM Account ORDER BY Name LIMIT 1');
});

const propose = (Phone = `555-${++serial}`, more = {}) => admin.call('set_phone', { id: account.Id, Phone }, more);
const phone = async () => (await h.query(`SELECT Phone FROM Account WHERE Id = '${account.Id}'`))[0].Phone;
const auditOf = async ({ id }) =>
  (await h.store.db.selectFrom('audit').select('type').where('call_id', '=', id).orderBy('seq').execute()).map(
    (e) => e.type,
  );

describe('a held action', () => {
  test('shows old and new values, is sent once when approved, and is audited throughout', async () => {
    const held = await propose('555-0100');
    expect(held).toMatchObject({ status: 'pending', text: expect.stringContaining(held.id) });
    expect(held.card).toMatchObject({
      org: { environment: 'practice' },
      actor: { id: admin.id },
      changes: [{ name: account.Name, fields: [{ field: 'Phone', old: account.Phone, new: '555-0100' }] }],
    });
    expect(h.org.ledger()).toEqual([]);

    const outcomes = await Promise.all([admin.approve(held), admin.approve(held), admin.approve(held)]);
    expect(outcomes.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(h.org.ledger()).toHaveLength(1);
    expect(await phone()).toBe('555-0100');
    expect(await auditOf(held)).toEqual([
      'call.pending',
      'call.approved',
      'call.sending',
      'step.ended',
      'call.succeeded',
    ]);
    expect(await verifyAudit(h.store)).toMatchObject({ intact: true });
  });

  test('is decided by its requester alone, and only for the card they saw', async () => {
    const held = await propose();
    await expect(h.as('rep').approve(held)).rejects.toThrow('no call');
    await expect(h.as('rep').get(held)).rejects.toThrow('no call');
    await expect(admin.approve(held, { digest: 'another' })).rejects.toThrow('not of this call');
    expect((await admin.deny(held, 'Wrong number')).text).toContain('Wrong number');
    expect((await admin.approve(held)).status).toBe('denied');
    expect(h.org.ledger()).toEqual([]);
  });

  test('expires after 24 hours, and renews in one step', async () => {
    const held = await propose();
    h.advance(24 * HOUR);
    expect((await admin.approve(held)).status).toBe('expired');
    expect((await h.gate.renew(admin.id, held.id)).status).toBe('pending');
    expect(h.org.ledger()).toEqual([]);
  });

  test('goes stale when a shown field changes, but not for other edits', async () => {
    const held = await propose('555-0101');
    await h.write('PATCH', `/sobjects/Account/${account.Id}`, { Phone: '555-0999' });
    expect(await admin.approve(held)).toMatchObject({ status: 'stale', error: { code: 'record_changed' } });
    const fresh = await h.gate.renew(admin.id, held.id);
    expect(fresh.card.changes[0].fields[0]).toMatchObject({ old: '555-0999', new: '555-0101' });
    await h.write('PATCH', `/sobjects/Account/${account.Id}`, { Description: 'Edited meanwhile' });
    expect((await admin.approve(fresh)).status).toBe('succeeded');
  });

  test('is not sent once its tool has changed or left the agent', async () => {
    const [first, second] = [await propose(), await propose()];
    await h.apply(definitions('Set the main phone number of one account.'));
    expect((await admin.approve(first)).status).toBe('stale');
    await h.apply(definitions(undefined, ''));
    expect((await admin.approve(second)).status).toBe('cancelled');
    await h.apply(definitions());
    expect(h.org.ledger()).toEqual([]);
  });

  test('is not sent if its stored plan was altered', async () => {
    const held = await propose('555-0102');
    await h.store.commit((tx) =>
      sql`update step_bodies set body = replace(body, '555-0102', '555-0666')`.execute(tx.db),
    );
    expect(await admin.approve(held)).toMatchObject({ status: 'failed', error: { code: 'plan_altered' } });
    expect(h.org.ledger()).toEqual([]);
  });

  test('can be narrowed to some of its rows, as a new plan', async () => {
    const accounts = await h.query('SELECT Id FROM Account LIMIT 3');
    const records = accounts.map(({ Id }) => ({ Id, Phone: '555-0103' }));
    const held = await admin.call('update_records', { object: 'Account', records });
    const narrowed = await h.gate.revise(admin.id, held.id, [0, 2]);
    expect(await admin.approve(held)).toMatchObject({ status: 'cancelled', replacedBy: narrowed.id });
    expect((await admin.approve(narrowed)).status).toBe('succeeded');
    expect(h.org.ledger().flatMap(({ changes }) => changes.map(({ id }) => id))).toEqual([
      accounts[0].Id,
      accounts[2].Id,
    ]);
  });
});

describe('repeats', () => {
  test('the same intent returns the pending call whichever tool asks, and is marked after a success', async () => {
    const [held, twin] = await Promise.all([propose('555-0104'), propose('555-0104')]);
    const other = await admin.call('update_records', {
      object: 'Account',
      records: [{ Id: account.Id, Phone: '555-0104' }],
    });
    expect([twin.id, other.id]).toEqual([held.id, held.id]);
    await admin.approve(held);
    expect((await propose('555-0104')).card.repeatOf.id).toBe(held.id);
  });

  test('the same key returns the first call, and cannot be used for another request', async () => {
    const held = await propose('555-0105');
    expect((await propose('555-0105', { key: 'k' })).id).toBe(held.id);
    await admin.approve(held);
    expect(await propose('555-0105', { key: 'k' })).toMatchObject({ id: held.id, status: 'succeeded' });
    expect((await propose('555-0106', { key: 'k' })).error.code).toBe('key_conflict');
    const read = () => admin.call('query_records', { soql: 'SELECT COUNT() FROM Account' }, { key: 'r' });
    expect(new Set((await Promise.all([read(), read()])).map(({ id }) => id)).size).toBe(1);
  });
});

describe('a write without a clear answer', () => {
  test.each(['drop-after-commit', '503-after-commit'])(
    'is unknown after %s until a person settles it',
    async (kind) => {
      const held = await propose(kind);
      h.org.fault({ kind, on: 'write' });
      expect(await admin.approve(held)).toMatchObject({
        status: 'unknown',
        text: expect.stringContaining('Do not retry'),
      });
      expect((await admin.approve(held)).status).toBe('unknown');
      expect(await propose(kind)).toMatchObject({ status: 'refused', error: { code: 'outcome_unknown' } });
      expect(h.org.ledger()).toHaveLength(1);
      expect((await h.gate.settle(admin.id, held.id, 'succeeded')).status).toBe('succeeded');
    },
  );

  test('is unknown once its lease runs out, and a late reply settles it', async () => {
    const held = await propose();
    h.org.fault({ kind: 'stall', on: 'write', ms: 400 });
    const sending = admin.approve(held);
    await vi.waitFor(async () => expect((await admin.get(held)).status).toBe('sending'), { interval: 2 });
    await h.gate.recover();
    expect((await admin.get(held)).status).toBe('sending');
    h.advance(MINUTE);
    expect((await admin.get(held)).status).toBe('unknown');
    expect((await sending).status).toBe('succeeded');
    expect(h.org.ledger()).toHaveLength(1);
  });

  test.each(['quota', 'row-lock', 'expired-token'])('has failed when the org refuses it for %s', async (kind) => {
    const held = await propose();
    h.org.fault({ kind, on: 'write' });
    expect(await admin.approve(held)).toMatchObject({ status: 'failed', error: { layer: 'salesforce' } });
    expect(h.org.ledger()).toEqual([]);
  });
});

describe('stop', () => {
  const targets = () => [
    { scope: 'all' },
    { scope: 'agent', target: 'test' },
    { scope: 'tool', target: 'set_phone' },
    { scope: 'user', target: h.org.users.admin.username },
  ];

  test('of each scope refuses calls and approvals, and resume releases nothing by itself', async () => {
    for (const target of targets()) {
      const held = await propose();
      await h.gate.stop({ ...target, by: 'operator' });
      expect(await propose()).toMatchObject({ status: 'refused', error: { code: 'stopped' } });
      await expect(admin.approve(held)).rejects.toThrow('stopped');
      expect(await h.gate.resume({ ...target, by: 'operator' })).toBe(true);
      expect((await admin.get(held)).status).toBe('pending');
    }
    expect(h.org.ledger()).toEqual([]);
  });

  test('cancels a call that is already approved', async () => {
    const held = await propose();
    h.org.fault({ kind: 'stall', on: 'read', ms: 200 });
    await admin.approve(held, { wait: false });
    expect((await h.gate.stop({ scope: 'all', by: 'operator' })).cancelled).toEqual([held.id]);
    await h.gate.resume({ scope: 'all', by: 'operator' });
    expect((await admin.approve(held)).status).toBe('cancelled');
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(h.org.ledger()).toEqual([]);
  });

  test('withholds the result of a read that was under way', async () => {
    const before = h.org.requests().length;
    h.org.fault({ kind: 'stall', on: 'read', ms: 200 });
    const reading = admin.call('query_records', { soql: 'SELECT Name FROM Account' });
    await vi.waitFor(() => expect(h.org.requests().length).toBeGreaterThan(before), { interval: 2 });
    await h.gate.stop({ scope: 'all', by: 'operator' });
    expect(await reading).toMatchObject({ status: 'refused', text: expect.not.stringContaining(account.Name) });
    await h.gate.resume({ scope: 'all', by: 'operator' });
  });

  test('between two requests leaves the call partial', async () => {
    const records = Array.from({ length: 250 }, (_, n) => ({ LastName: `Stop ${n}` }));
    const held = await admin.call('create_records', { object: 'Contact', records });
    h.org.fault({ kind: 'stall', on: 'write', ms: 200 });
    const sending = admin.approve(held);
    await vi.waitFor(async () => expect((await admin.get(held)).status).toBe('sending'), { interval: 2 });
    expect((await h.gate.stop({ scope: 'all', by: 'operator' })).sending).toEqual([held.id]);
    await h.gate.resume({ scope: 'all', by: 'operator' });
    expect(await sending).toMatchObject({
      status: 'partial',
      text: expect.stringContaining('200 succeeded, 50 not sent'),
    });
  });

  test('refuses a name that would stop nothing', async () => {
    await expect(h.gate.stop({ scope: 'tool', target: 'set_fone', by: 'operator' })).rejects.toMatchObject({
      problem: { next: expect.stringContaining('set_phone') },
    });
  });
});
