import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { useHarness } from '../../test/support/harness.ts';
import { importer } from '../../test/support/imports.ts';
import { DAY, MINUTE } from '../core/clock.ts';
import { inEnglish } from '../core/phrase.ts';
import { Gate } from './gate.ts';

// Where access, rules, budgets, untrusted text, undo and repeats meet.

const h = useHarness({
  definitions: `
tool: summary
kind: flow
description: Summarize an account. Does not change it.
flow: Account_Summary
---
tool: load
kind: file-mapping
description: Update contacts from an attached list. Does not create any.
object: Contact
operation: update
matchKey: Id
columns: { Id: Id, Title: Title }`,
});

const TOOLS = ['query_records', 'get_record', 'create_records', 'update_records', 'summary', 'load'];
const ALL = { operations: ['read', 'create', 'update', 'delete'] };
const MASKED = { Contact: { ...ALL, masked: ['LastName', 'Title'] } };

async function agent(settings = {}, user = 'admin') {
  await h.apply(JSON.stringify({ agent: 'test', audience: 'everyone', tools: TOOLS, ...settings }));
  return h.as(user, { agent: settings.agent ?? 'test' });
}

const create = async (object, values) => (await h.write('POST', `/sobjects/${object}`, values)).id;
const vega = () => create('Contact', { LastName: 'Vega', Title: 'Spy' });
const titleOf = async (id) => (await h.query(`SELECT Title FROM Contact WHERE Id = '${id}'`))[0].Title;
const retitle = (Title, ...ids) => ({ object: 'Contact', records: ids.map((Id) => ({ Id, Title })) });
const undo = (user, { id }, gate = h.gate) => gate.undo({ userId: user.id, channel: 'cli', target: { callId: id } });

function gateWith(connections) {
  const gate = new Gate({ store: h.store, connections });
  onTestFinished(() => gate.close());
  return gate;
}

describe('masks', () => {
  test('check_call does not bring back what was read or done before the access narrowed', async () => {
    const id = await vega();
    const user = await agent();
    const [read, done] = [await user.call('get_record', { id }), await user.act('update_records', retitle('x', id))];
    for (const { text } of [read, done]) expect(text).toContain('Vega');
    await agent({ access: MASKED });
    expect((await user.call('check_call', { id: read.id })).error.code).toBe('call_not_found');
    const checked = await user.call('check_call', { id: done.id });
    expect([checked.status, checked.text.includes('Vega')]).toEqual(['succeeded', false]);
  });

  test('hold through call_tool, while the card names the record', async () => {
    const id = await vega();
    const user = await agent({ access: MASKED });
    const read = await user.call('call_tool', { name: 'get_record', arguments: { id } });
    const held = await user.call('call_tool', { name: 'update_records', arguments: retitle('x', id) });
    expect([read.status, held.card.changes[0].name]).toEqual(['succeeded', 'Vega']);
    expect(read.text + held.text).not.toMatch(/Vega|Spy/);
  });

  test('are never written back over the value that they hide', async () => {
    const user = await agent({ access: MASKED });
    expect((await user.call('update_records', retitle('(masked)', await vega()))).error?.code).toBe('invalid_value');
  });

  test('do not keep an undo from restoring the true value, of a call or of an import', async () => {
    const id = await vega();
    const user = await agent({ access: MASKED });
    const ways = [
      () => user.act('update_records', retitle('Cook', id)),
      () => importer(h).run('load', `Id,Title\n${id},Cook\n`),
    ];
    for (const change of ways) {
      const done = await change();
      expect([await titleOf(id), done.text]).toEqual(['Cook', expect.not.stringMatching(/Vega|Spy/)]);
      expect((await user.approve(await undo(user, done))).status).toBe('succeeded');
      expect(await titleOf(id)).toBe('Spy');
    }
  });
});

describe('the same change asked for twice', () => {
  test('through another agent or conversation, brings its outcome and its untrusted text there too', async () => {
    const args = { accountId: await create('Account', { Name: 'Twin' }) };
    const [first, second] = [await agent({ agent: 'first' }), await agent({ agent: 'second' })];
    const held = await first.call('summary', args);
    expect((await second.call('check_call', { id: held.id })).error.code).toBe('call_not_found');
    const elsewhere = { channel: 'chat', conversationId: 'elsewhere' };
    expect((await second.call('summary', args, elsewhere)).id).toBe(held.id);
    await first.approve(held);
    expect((await second.call('check_call', { id: held.id })).status).toBe('succeeded');
    const next = await second.call('update_records', retitle('x', await vega()), elsewhere);
    expect(next.card.untrusted).toEqual(['results of summary']);
  });

  test('replaces a card that could only go stale', async () => {
    const args = retitle('x', await vega());
    const user = await agent();
    const old = await user.call('update_records', args);
    await agent({ access: MASKED });
    const fresh = await user.call('update_records', args);
    expect(await user.get(old)).toMatchObject({ status: 'cancelled', replacedBy: fresh.id });
    expect((await user.approve(fresh)).status).toBe('succeeded');
  });
});

describe('narrowing a card', () => {
  test('of a delete counts the cascade anew, and cannot spare a record that the cascade takes', async () => {
    const [parent, lone] = [await create('Account', { Name: 'Parent' }), await create('Account', { Name: 'Lone' })];
    const child = await create('Contact', { LastName: 'Child', AccountId: parent });
    await create('Contact', { LastName: 'Sibling', AccountId: parent });
    const user = await agent({ tools: ['delete_records'] });
    const held = await user.call('delete_records', { ids: [parent, lone, child] });
    const keep = (id) => h.gate.revise(user.id, held.id, [held.card.changes.findIndex((change) => change.id === id)]);
    const cascades = ({ card }) => card.notes.map(inEnglish).filter((note) => note.startsWith('Also'));
    await expect(keep(parent)).rejects.toThrow('Contact Child would still be deleted');
    expect([cascades(held), cascades(await keep(lone))]).toEqual([['Also deletes related Contacts: 1.'], []]);
  });

  test('leaves it waiting when the narrower one is refused, and points to an open twin', async () => {
    const ids = [await vega(), await vega()];
    const user = await agent();
    const held = await user.call('update_records', retitle('x', ...ids));
    await h.gate.stop({ scope: 'all', by: 'operator' });
    const refused = await h.gate.revise(user.id, held.id, [0]);
    await h.gate.resume({ scope: 'all', by: 'operator' });
    expect([refused.error.code, (await user.get(held)).status]).toEqual(['stopped', 'pending']);
    const twin = await user.call('update_records', retitle('x', ids[0]));
    await h.gate.revise(user.id, held.id, [0]);
    expect((await user.get(held)).replacedBy).toBe(twin.id);
  });
});

describe('a ruling', () => {
  test('of failed leaves the rows that are known to be applied, so they stay charged and can be undone', async () => {
    h.advance(DAY);
    const user = await agent({ budgets: { recordsWrittenPerDay: 201 } });
    const contacts = (count) => ({ object: 'Contact', records: Array(count).fill({ LastName: 'Ruled' }) });
    const held = await user.call('create_records', contacts(201));
    h.org.fault({ kind: 'drop-after-commit', skip: 1 });
    expect((await user.approve(held)).status).toBe('unknown');
    expect((await h.gate.settle(user.id, held.id, 'failed')).status).toBe('partial');
    expect((await user.call('create_records', contacts(2))).text).toContain('used 200 of 201');
    expect((await undo(user, held)).card.counts.delete).toBe(200);
  });

  test("gives way to the org's late reply", async () => {
    const user = await agent();
    const held = await user.call('update_records', retitle('x', await vega()));
    h.org.fault({ kind: 'stall', on: 'write', ms: 600 });
    const sending = user.approve(held);
    await vi.waitFor(async () => expect((await user.get(held)).status).toBe('sending'), { interval: 2 });
    h.advance(MINUTE);
    expect((await h.gate.settle(user.id, held.id, 'failed')).status).toBe('failed');
    expect((await sending).status).toBe('succeeded');
  });
});

test('its user can withdraw an approved call that is left waiting', async () => {
  const rep = await agent({ approvalRules: [{ name: 'Four eyes', approval: 'second-person' }] }, 'rep');
  const held = await rep.call('create_records', { object: 'Account', records: [{ Name: 'Withdrawn' }] });
  const approver = h.as('admin').id;
  const theirs = gateWith((id) => (id === approver ? h.connections(id) : Promise.reject(new Error('Not signed in'))));
  expect((await theirs.approve(approver, held.id)).status).toBe('approved');
  expect((await rep.deny(held)).status).toBe('denied');
  await h.gate.recover();
  expect(h.org.ledger()).toEqual([]);
});

test('an import that waits for another is not sent once its approver is stopped', async () => {
  await agent({ approvalRules: [{ name: 'Four eyes', approval: 'second-person' }] });
  const [rep, admin] = [importer(h, 'rep'), h.as('admin')];
  const id = await create('Contact', { LastName: 'Queued', OwnerId: rep.id });
  const first = await rep.dryRun('load', `Id,Title\n${id},First\n`);
  const second = await rep.dryRun('load', `Id,Title\n${id},Second\n`);
  h.org.fault({ kind: 'stall', on: 'write', ms: 800 });
  await admin.approve(first, { wait: false });
  await vi.waitFor(async () => expect((await rep.get(first)).status).toBe('sending'), { interval: 2, timeout: 10_000 });
  const queued = admin.approve(second);
  await vi.waitFor(async () => expect((await rep.get(second)).status).toBe('approved'), { interval: 2 });
  const stop = { scope: 'user', target: admin.id, by: 'operator' };
  await h.gate.stop(stop);
  onTestFinished(() => h.gate.resume(stop));
  expect((await queued).error?.code).toBe('approver_changed');
});

test('a held email goes stale when the agent is limited to the context record', async () => {
  const id = await create('Contact', { LastName: 'Reader', Email: 'reader@example.com' });
  const user = await agent({ tools: ['send_email'] });
  const held = await user.call('send_email', { recipient_ids: [id], subject: 'Hello', body: 'Hello' });
  await agent({ tools: ['send_email'], recipients: 'context' });
  expect((await user.approve(held)).status).toBe('stale');
});

test('a rule over a field that the requester cannot see refuses, and does not tell its value', async () => {
  const Id = await create('Account', { Name: 'Rich', AnnualRevenue: 987654 });
  const rule = { name: 'Large', object: 'Account', when: 'has(old.AnnualRevenue)', approval: 'second-person' };
  const rep = await agent({ approvalRules: [rule] }, 'rep');
  const blind = gateWith(async (id) =>
    withReader(await h.connections(id), (org) => ({
      describe: async (name) => {
        const object = await org.describe(name);
        return { ...object, fields: object.fields.filter((field) => field.name !== 'AnnualRevenue') };
      },
    })),
  );
  const args = { object: 'Account', records: [{ Id, Phone: '1' }] };
  const call = await blind.call({ ...rep.session, tool: 'update_records', args });
  expect([call.error?.code, call.text.includes('987654')]).toEqual(['rule_failed', false]);
});

test("an admin without View All Data cannot read, settle or undo others' calls", async () => {
  const rep = await agent({}, 'rep');
  const done = await rep.act('create_records', { object: 'Account', records: [{ Name: 'Theirs' }] });
  const gate = gateWith(async (id) =>
    withReader(await h.connections(id), (org) => ({
      user: async () => ({ ...(await org.user()), viewAllData: false }),
    })),
  );
  const admin = h.as('admin');
  for (const attempt of [() => gate.get(admin.id, done.id), () => gate.settle(admin.id, done.id, 'failed')]) {
    await expect(attempt()).rejects.toMatchObject({ problem: { code: 'call_not_found' } });
  }
  expect((await undo(admin, done, gate)).error.code).toBe('call_not_found');
  const target = { agent: 'test', from: done.createdAt };
  expect((await gate.undo({ userId: admin.id, channel: 'cli', target })).error.code).toBe('nothing_to_undo');
});

test('a draft goes live, still held for approval, within a minute of its Flow reaching the org', async () => {
  const user = await agent();
  let deployed = false;
  const get = (org, path) =>
    deployed || !path.endsWith('/Account_Summary') ? org.get(path) : org.get(path.replace(/\w+$/, 'Not_Deployed'));
  const gate = gateWith(async (id) =>
    withReader(await h.connections(id), (org) => ({ get: (path) => get(org, path) })),
  );
  const call = () => gate.call({ ...user.session, tool: 'summary', args });
  const args = { accountId: await create('Account', { Name: 'Early' }) };
  expect((await call()).error.code).toBe('action_not_found');
  deployed = true;
  h.advance(MINUTE);
  expect((await call()).status).toBe('pending');
});

test('an unassigned tool is not taken for a misspelling', async () => {
  const user = await agent();
  expect((await user.call('delete_records')).error.next).toContain('An admin can assign');
  expect((await user.call('get_recrod')).error.next).toContain('Did you mean get_record');
});

/** A user whom the demo lacks: one of its own, for whom the org answers a little differently. */
function withReader(connection, changes) {
  const overlay = (base, over) => new Proxy(base, { get: (_, key) => over[key] ?? base[key]?.bind?.(base) });
  const reader = (observe) => overlay(connection.reader(observe), changes(connection.reader(observe)));
  return overlay(connection, { reader });
}
