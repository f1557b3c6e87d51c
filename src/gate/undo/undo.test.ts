import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { csvOf, importer } from '../../../test/support/imports.ts';
import { HOUR } from '../../core/clock.ts';
import { inEnglish } from '../../core/phrase.ts';

const h = useHarness({
  definitions: `
tool: import_contacts
kind: file-mapping
description: Create or update contacts from an attached list.
object: Contact
operation: upsert
matchKey: External_Id__c
columns: { Key: External_Id__c, Name: LastName, Title: Title }
---
tool: import_guests
kind: file-mapping
description: Create contacts from an attached list, as guests of the fair.
object: Contact
operation: insert
campaign: Undo Fair
columns: { Name: LastName }
---
agent: test
audience: everyone
tools: [create_records, update_records, delete_records, post_to_chatter, import_contacts, import_guests]
---
agent: ruled
audience: everyone
tools: [update_records]
budgets: { recordsWrittenPerDay: 1 }
approvalRules: [{ name: all, approval: automatic }]
---
agent: watched
tools: [create_records]
approvalRules: [{ name: deletes, operations: [delete], approval: second-person }]`,
});

afterEach(async () => {
  for (const { scope, target } of await h.gate.stops()) await h.gate.resume({ scope, target, by: 'test' });
  // The next test gets a range of time of its own.
  h.advance(1000);
});

let made = 0;
const undo = (target, name = 'admin') =>
  h.gate.undo({ userId: h.as(name).id, channel: 'cli', target: target.id ? { callId: target.id } : target });
const undoNow = async (target, name = 'admin') => h.as(name).approve(await undo(target, name));
const since = (agent = 'test') => ({ agent, from: new Date(h.clock()).toISOString() });
const insert = async (object, values) => (await h.write('POST', `/sobjects/${object}`, values)).id;
const contact = (values = {}) => insert('Contact', { LastName: `Person ${made++}`, ...values });
const edit = (id, values) => h.write('PATCH', `/sobjects/Contact/${id}`, values);
const update = (Id, values, user = h.as('admin'), object = 'Contact') =>
  user.act('update_records', { object, records: [{ Id, ...values }] });
const read = async (object, id, fields = 'Id') =>
  (await h.query(`SELECT ${fields} FROM ${object} WHERE Id = '${id}'`))[0];
const reasons = ({ card }) => card.rejected.map(({ reason }) => reason);

async function create(object, record, name = 'admin') {
  const call = await h.as(name).act('create_records', { object, records: [record] });
  return [call, /created \w+: (\w+)/.exec(call.text)[1]];
}

describe('what has changed since', () => {
  test('a changed field is left alone and reported, and the others are restored', async () => {
    const id = await contact({ Title: 'Old', Department: 'Old' });
    const call = await update(id, { Title: 'New', Department: 'New', Email: 'Mixed@Example.com' });
    await edit(id, { Department: 'Mine' });
    const held = await undo(call);
    expect(held.card.undoes).toEqual([call.id]);
    expect(reasons(held)).toEqual([expect.stringContaining('Department has changed since')]);
    expect((await read('Contact', id, 'Title')).Title).toBe('New');
    expect((await h.as('admin').approve(held)).status).toBe('succeeded');
    const fields = await read('Contact', id, 'Title, Department, Email');
    expect(fields).toMatchObject({ Title: 'Old', Department: 'Mine', Email: null });
  });

  test("a person's edit between two calls is what comes back", async () => {
    const [id, range] = [await contact({ Title: 'Old' }), since()];
    await update(id, { Title: 'First' });
    await edit(id, { Title: 'Mine' });
    await update(id, { Title: 'Second' });
    await update(id, { Title: 'Third' });
    expect(reasons(await undoNow(range))).toEqual([expect.stringContaining('between two calls')]);
    expect((await read('Contact', id, 'Title')).Title).toBe('Mine');
  });

  test('a created record stays if it was edited or has gained children, and so does its parent', async () => {
    const range = since();
    const [, parent] = await create('Account', { Name: 'Parent' });
    const [, edited] = await create('Contact', { LastName: 'Edited', AccountId: parent });
    const [, linked] = await create('Contact', { LastName: 'Linked' });
    const [, plain] = await create('Contact', { LastName: 'Plain' });
    await edit(edited, { LastName: 'Renamed' });
    await insert('Case', { Subject: 'Help', ContactId: linked });
    const done = await undoNow(range);
    expect(done.card.changes.map(({ id }) => id)).toEqual([plain]);
    expect(reasons(done).join()).toMatch(/LastName has changed.*gained related records \(Contacts\).*\(Cases\)/);
    expect(await read('Contact', plain)).toBeUndefined();
  });

  test('a child or an edit that comes after the card was drawn still saves its record', async () => {
    const [id, range] = [await contact({ Title: 'Old' }), since()];
    const [, account] = await create('Account', { Name: 'Fresh' });
    await update(id, { Title: 'New' });
    const held = await undo(range);
    await edit(id, { Title: 'Mine', AccountId: account });
    expect((await h.as('admin').approve(held)).status).toBe('failed');
    expect(await read('Contact', id, 'Title, AccountId')).toMatchObject({ Title: 'Mine', AccountId: account });
  });
});

describe('deletes', () => {
  async function deletedFamily() {
    const account = await insert('Account', { Name: `Family ${made++}` });
    const child = await contact({ AccountId: account });
    return { child, call: await h.as('admin').act('delete_records', { ids: [account] }) };
  }

  test('a record comes back with its cascade', async () => {
    const { child, call } = await deletedFamily();
    expect(await read('Contact', child)).toBeUndefined();
    expect((await undoNow(call)).text).toContain('restored Account');
    expect(await read('Contact', child)).toBeDefined();
  });

  test('an undelete whose reply is lost is unknown, and is not proposed again until it is settled', async () => {
    const { call } = await deletedFamily();
    const held = await undo(call);
    h.org.fault({ kind: 'drop-after-commit' });
    expect((await h.as('admin').approve(held)).status).toBe('unknown');
    expect((await undo(call)).error.code).toBe('undo_under_way');
  });

  test('an undelete that the org turns away has failed, and can be renewed', async () => {
    const { child, call } = await deletedFamily();
    const held = await undo(call);
    h.org.fault({ kind: 'expired-token', on: 'write' });
    expect(await h.as('admin').approve(held)).toMatchObject({
      status: 'failed',
      error: { code: 'INVALID_SESSION_ID' },
    });
    await h.as('admin').approve(await h.gate.renew(h.as('admin').id, held.id));
    expect(await read('Contact', child)).toBeDefined();
  });
});

describe('calls that did not simply succeed', () => {
  test('a row that failed is not touched', async () => {
    const [good, bad] = [await contact(), await contact()];
    await contact({ External_Id__c: 'taken' });
    const records = [good, bad].map((Id) => ({ Id, Title: 'New', External_Id__c: Id === bad ? 'taken' : 'free' }));
    const call = await h.as('admin').act('update_records', { object: 'Contact', records });
    await edit(bad, { Title: 'New' });
    expect(call.status).toBe('partial');
    expect((await undoNow(call)).card.changes.map(({ id }) => id)).toEqual([good]);
  });

  test('an unknown row waits for a ruling', async () => {
    const id = await contact({ Title: 'Old' });
    h.org.fault({ kind: 'drop-after-commit' });
    const call = await update(id, { Title: 'New' });
    expect(reasons(await undo(call))).toEqual([expect.stringContaining('Settle that call')]);
    await h.gate.settle(call.userId, call.id, 'succeeded');
    await undoNow(call);
    expect((await read('Contact', id, 'Title')).Title).toBe('Old');
  });

  test('a held call has nothing to undo, and a post cannot be reversed', async () => {
    const args = { record_id: await contact(), text: 'Hello' };
    const post = await h.as('admin').call('post_to_chatter', args);
    expect((await undo(post)).error).toMatchObject({ code: 'nothing_to_undo', next: 'Deny it instead.' });
    const { status, card } = await undo(await h.as('admin').approve(post));
    expect(status).toBe('refused');
    expect(card.details.find(({ label }) => inEnglish(label) === 'Cannot be reversed').value).toContain(post.id);
  });
});

describe('twice', () => {
  test('asking again returns the held undo, and once done it is refused, whatever the record holds', async () => {
    const id = await contact({ Title: 'Old' });
    const call = await update(id, { Title: 'New' });
    const held = await undo(call);
    expect((await undo(call)).id).toBe(held.id);
    await h.as('admin').approve(held);
    await edit(id, { Title: 'New' });
    expect((await undo(call)).error.code).toBe('already_undone');
  });

  test('a second undo takes up only what the first left', async () => {
    const id = await contact();
    const call = await update(id, { Title: 'New', Department: 'New' });
    await edit(id, { Department: 'Mine' });
    await undoNow(call);
    await edit(id, { Title: 'New', Department: 'New' });
    await undoNow(call);
    expect(await read('Contact', id, 'Title, Department')).toMatchObject({ Title: 'New', Department: null });
  });

  test('a deleted record whose unique value was taken comes back with the second undo', async () => {
    const [id, range] = [await contact({ External_Id__c: 'one' }), since()];
    await h.as('admin').act('delete_records', { ids: [id] });
    await create('Contact', { LastName: 'Successor', External_Id__c: 'one' });
    expect((await undoNow(range)).status).toBe('partial');
    expect((await undoNow(range)).status).toBe('succeeded');
    expect(await h.query("SELECT Id FROM Contact WHERE External_Id__c = 'one'")).toMatchObject([{ Id: id }]);
  });

  test('an undo can itself be undone', async () => {
    const [call, id] = await create('Account', { Name: 'Twice' });
    await undoNow(await undoNow(call));
    expect(await read('Account', id)).toBeDefined();
  });
});

describe('who, and when', () => {
  const openCase = async () => {
    const id = await insert('Case', { Subject: 'Old', OwnerId: h.as('support').id });
    return [id, await update(id, { Subject: 'Secret' }, h.as('support'), 'Case')];
  };

  test("nobody but an admin undoes another's call, or learns of it", async () => {
    const range = since();
    const [, call] = await openCase();
    expect((await undo(call, 'rep')).error.code).toBe('call_not_found');
    expect(await undo(range, 'rep')).toMatchObject({ agent: '', error: { code: 'nothing_to_undo' } });
    const narrow = { userId: h.as('admin').id, channel: 'api', target: { callId: call.id }, ownOnly: true };
    expect((await h.gate.undo(narrow)).error.code).toBe('call_not_found');
    expect((await undoNow(call, 'support')).status).toBe('succeeded');
  });

  test('under a stop an admin undoes with their own token, and the user cannot', async () => {
    const range = since();
    const [id, call] = await openCase();
    for (const stop of [{ scope: 'all' }, { scope: 'agent', target: 'test' }, { scope: 'user', target: call.userId }]) {
      await h.gate.stop({ ...stop, by: 'test' });
    }
    expect((await undo(call, 'support')).error.code).toBe('stopped');
    await undoNow(range);
    const restored = await read('Case', id, 'Subject, LastModifiedById');
    expect(restored).toMatchObject({ Subject: 'Old', LastModifiedById: h.as('admin').id });
  });

  test('a stop that is set after the approval halts it, even one that already stood', async () => {
    const [id, range] = [await contact(), since()];
    await update(id, { Title: 'New' });
    const [, account] = await create('Account', { Name: 'Stays' });
    await h.gate.stop({ scope: 'all', by: 'test' });
    const held = await undo(range);
    h.org.fault({ kind: 'stall', on: 'write', ms: 150 });
    const sending = h.as('admin').approve(held);
    while ((await h.as('admin').get(held)).status !== 'sending') await sleep(2);
    await h.gate.stop({ scope: 'all', by: 'test' });
    expect(await sending).toMatchObject({ status: 'partial', error: { code: 'stopped' } });
    expect(await read('Account', account)).toBeDefined();
  });

  test('it is never automatic, and answers to no budget', async () => {
    const user = h.as('admin', { agent: 'ruled' });
    const args = { object: 'Contact', records: [{ Id: await contact(), Title: 'Unattended' }] };
    const call = await user.call('update_records', args);
    expect(call.status).toBe('succeeded');
    const held = await undo(call);
    expect(held.status).toBe('pending');
    expect((await user.approve(held)).status).toBe('succeeded');
  });

  test("the agent's rules can ask for a second person, also under a stop", async () => {
    const args = { object: 'Account', records: [{ Name: 'Watched' }] };
    const call = await h.as('admin', { agent: 'watched' }).act('create_records', args);
    await h.gate.stop({ scope: 'all', by: 'test' });
    const held = await undo(call);
    await expect(h.as('admin').approve(held)).rejects.toMatchObject({ problem: { code: 'second_person_needed' } });
    expect((await h.as('support').approve(held)).text).toContain('deleted Account');
  });

  test('a model cannot read an undo, and a person cannot narrow one', async () => {
    const { id, userId } = await undo(await update(await contact(), { Title: 'New' }));
    expect((await h.as('admin').call('check_call', { id })).error.code).toBe('call_not_found');
    await expect(h.gate.revise(userId, id, [0])).rejects.toMatchObject({ problem: { code: 'not_revisable' } });
  });

  test('a range goes by when a call was sent', async () => {
    const id = await contact();
    await update(id, { Title: 'Before' });
    const late = await h.as('admin').call('update_records', { object: 'Contact', records: [{ Id: id, Title: 'In' }] });
    h.advance(HOUR);
    const range = since();
    await h.as('admin').approve(late);
    h.advance(1000);
    const to = since().from;
    await update(id, { Department: 'After' });
    expect((await undo({ ...range, to })).card.undoes).toEqual([late.id]);
    expect((await undo({ ...range, from: to, to: range.from })).error.code).toBe('invalid_range');
  });
});

test('a large import goes back as one job, together with a later call on one of its records', async () => {
  const [existing, range] = [await contact({ External_Id__c: 'K0', Title: 'Old' }), since()];
  const count = async () => (await h.reader().query('SELECT COUNT() FROM Contact')).totalSize;
  const [before, admin] = [await count(), importer(h)];
  await admin.run(
    'import_contacts',
    csvOf('Key,Name,Title', 2100, (n) => `K${n},Imported ${n},New`),
  );
  await update(existing, { Title: 'Newer' });
  const [edited] = await h.query("SELECT Id FROM Contact WHERE External_Id__c = 'K7'");
  await edit(edited.Id, { Title: 'Mine' });
  const held = await undo(range);
  expect(held.card.counts).toMatchObject({ update: 1, delete: 2098, rejected: 1 });
  expect((await admin.rows(held, 'plan'))[0]).toMatchObject({ Id: existing, 'Title (new)': 'Old' });
  expect((await admin.approve(held)).status).toBe('succeeded');
  expect(await count()).toBe(before + 1);
  expect((await admin.rows(held, 'report')).filter(({ Result }) => Result !== 'deleted')).toMatchObject([
    { Result: 'updated' },
    { Line: '9', Id: edited.Id, Reason: expect.stringContaining('Title has changed since') },
  ]);
});

test("an import's campaign members go before their contacts, and only the contacts can come back", async () => {
  const campaign = await insert('Campaign', { Name: 'Undo Fair' });
  const members = () => h.query(`SELECT Contact.LastName FROM CampaignMember WHERE CampaignId = '${campaign}'`);
  const done = await undoNow(
    await importer(h).run(
      'import_guests',
      csvOf('Name', 260, (n) => `Guest ${n}`),
    ),
  );
  expect(done).toMatchObject({ status: 'succeeded', card: { counts: { delete: 520, rejected: 0 } } });
  expect(await members()).toEqual([]);
  expect((await undoNow(done)).text).toMatch(/260 succeeded[\s\S]*CampaignMember.*cannot undelete/);
  expect(await h.query("SELECT Id FROM Contact WHERE LastName LIKE 'Guest %'")).toHaveLength(260);
});

test('an admin can undo the calls of an agent that was retired', async () => {
  const [call, id] = await create('Account', { Name: 'Left behind' });
  await h.apply('agent: other', { prune: true });
  expect((await h.as('admin').call('create_records')).error.code).toBe('unknown_agent');
  await undoNow(call);
  expect(await read('Account', id)).toBeUndefined();
});
