import { describe, expect, it } from 'vitest';
import { useHarness } from '../../../../test/support/harness.ts';
import { inEnglish } from '../../../core/phrase.ts';

const h = useHarness({
  definitions: `
agent: test
audience: everyone
tools: [create_records, update_records, upsert_records, delete_records, submit_for_approval]`,
});

const one = async (soql) => (await h.query(`${soql} LIMIT 1`))[0];
const leads = (count) => Array.from({ length: count }, (_, n) => ({ LastName: `Tester ${n}`, Company: 'Batch Ltd' }));
const newLeads = () => h.query("SELECT Id, LastName FROM Lead WHERE Company = 'Batch Ltd'");
const create = (records, object = 'Lead') => ['create_records', { object, records }];
const update = (records, object = 'Contact') => ['update_records', { object, records }];
const upsert = (key, records) => ['upsert_records', { object: 'Contact', key, records }];

describe('create_records', () => {
  it('splits 450 records to the limit of a request, and returns every id', async () => {
    const call = await h.as('rep').act(...create(leads(450)));
    expect(call.status).toBe('succeeded');
    expect(h.org.ledger().map(({ changes }) => changes.length)).toEqual([200, 200, 50]);
    for (const { Id } of await newLeads()) expect(call.text).toContain(Id.slice(0, 15));
  });

  it('refuses more than 500', async () => {
    expect((await h.as('rep').call(...create(leads(501)))).text).toContain('500');
  });

  it('holds the same create once, and marks it as a repeat after it succeeded', async () => {
    const rep = h.as('rep');
    const first = await rep.call(...create([{ LastName: 'Twice', Company: 'Batch Ltd' }]));
    const respelt = create([{ company: 'Batch Ltd ', lastname: 'Twice' }], 'lead');
    expect((await rep.call(...respelt)).id).toBe(first.id);
    await Promise.allSettled([rep.approve(first), rep.approve(first)]);
    expect((await rep.call(...respelt)).card.repeatOf.id).toBe(first.id);
    expect(await newLeads()).toHaveLength(1);
  });

  it('is unknown when the reply is lost, and is then neither resent nor proposed again', async () => {
    h.org.fault({ kind: 'drop-after-commit' });
    const call = await h.as('rep').act(...create(leads(1)));
    expect(call).toMatchObject({ status: 'unknown', text: expect.stringContaining('Do not retry') });
    expect((await h.as('rep').act(...create(leads(1)))).status).toBe('refused');
    expect(await newLeads()).toHaveLength(1);
  });

  it('is partial when the org refuses one row behind HTTP 200', async () => {
    const call = await h.as('rep').act(...create([{ Name: 'Fine' }, { Name: 'Poor', AnnualRevenue: -1 }], 'Account'));
    expect(call.status).toBe('partial');
    expect(call.text).toMatch(/created Account: 001\w+\nrow 2 failed: FIELD_CUSTOM_VALIDATION_EXCEPTION/);
  });

  it.each([
    ['Leed', { LastName: 'A' }, 'unknown_object', 'Lead'],
    ['Lead', { LastName: 'A', Compnay: 'B' }, 'unknown_field', 'Company'],
    ['Lead', { LastName: 'A', Company: 'B', Rating: 'Worm' }, 'unknown_picklist_value', 'Warm'],
    ['Lead', { LastName: 'A' }, 'required_field', 'needs Company'],
    ['Lead', { Name: 'A', Company: 'B' }, 'read_only_field', 'LastName'],
    ['Lead', { LastName: 'A', lastname: 'B', Company: 'B' }, 'invalid_value', 'twice'],
    ['Case', { Subject: 'A' }, 'no_object_access', 'may not create Case'],
  ])('tells how to repair %s %j', async (object, record, code, words) => {
    const call = await h.as('rep').call(...create([record], object));
    expect(call).toMatchObject({ status: 'refused', error: { code }, text: expect.stringContaining(words) });
  });

  it('names the faults of several records at once', async () => {
    const { text } = await h.as('rep').call(...create([{ LastName: 'A' }, ...leads(1), { Company: 'B' }]));
    expect(text).toContain('Record 1: A new Lead needs Company. Record 3: A new Lead needs LastName.');
  });
});

describe('update_records', () => {
  it('shows old and new values, with the names behind lookups', async () => {
    const contact = await one("SELECT Id FROM Contact WHERE External_Id__c = 'CON-2001'");
    const account = await one("SELECT Id FROM Account WHERE External_Id__c = 'ACC-1002'");
    const record = { id: contact.Id.slice(0, 15), title: null, AccountId: account.Id.slice(0, 15) };
    const held = await h.as('rep').call(...update([record]));
    expect(inEnglish(held.card.title)).toBe('Update Contact Inês Magalhães');
    expect(held.card.changes[0].fields).toEqual(
      expect.arrayContaining([
        { field: 'Title', label: 'Title', old: 'Owner', new: null },
        expect.objectContaining({ label: 'Account', oldName: 'Café Aurora', newName: "O'Brien's Bakehouse" }),
      ]),
    );
    expect((await h.as('rep').approve(held)).status).toBe('succeeded');
    expect(await one(`SELECT Title, AccountId FROM Contact WHERE Id = '${contact.Id}'`)).toMatchObject({
      Title: null,
      AccountId: account.Id,
    });
  });

  it('takes three requests for 25 records, with preview, lookup names and conflict check', async () => {
    const cases = await h.query('SELECT Id FROM Case LIMIT 25');
    const { Id: ContactId, AccountId } = await one('SELECT Id, AccountId FROM Contact');
    const OwnerId = h.org.users.admin.id;
    const changes = (Priority) =>
      update(
        cases.map(({ Id }) => ({ Id, Priority, ContactId, AccountId, OwnerId })),
        'Case',
      );
    await h.as('admin').deny(await h.as('admin').call(...changes('Low')));
    const before = h.org.requests().length;
    const call = await h.as('admin').act(...changes('High'));
    expect(call.status).toBe('succeeded');
    expect(h.org.requests().length - before).toBe(3);
    expect(call.card.changes[24].fields.at(-1)).toMatchObject({ oldName: expect.any(String), newName: 'Amara Okafor' });
  });

  it("is partial, with Salesforce's code, when the user may read one of the rows but not edit it", async () => {
    const rep = h.as('rep');
    const [open, locked] = await h.query(`SELECT Id FROM Opportunity WHERE OwnerId = '${rep.id}' LIMIT 2`);
    await h.write('PATCH', `/sobjects/Opportunity/${locked.Id}`, { Discount_Percent__c: 20 });
    await rep.act('submit_for_approval', { record_id: locked.Id });
    const call = await rep.act(
      ...update(
        [open, locked].map(({ Id }) => ({ Id, NextStep: 'Call' })),
        'Opportunity',
      ),
    );
    expect(call.status).toBe('partial');
    expect(call.text).toContain(`updated Opportunity: ${open.Id}\n${locked.Id} failed: ENTITY_IS_LOCKED (salesforce)`);
  });

  it('refuses ids that are missing, repeated, of another object or not shared', async () => {
    const { Id, AccountId } = await one('SELECT Id, AccountId FROM Contact');
    const hidden = await one(`SELECT Id FROM Opportunity WHERE OwnerId != '${h.org.users.rep.id}'`);
    const code = async (...args) => (await h.as('rep').call(...update(...args))).error.code;
    expect(await code([{ Title: 'A' }])).toBe('missing_id');
    expect(await code([{ Id }])).toBe('nothing_to_change');
    expect(await code([{ Id, LastName: ' ' }])).toBe('required_field');
    expect(
      await code([
        { Id, Title: 'A' },
        { Id: Id.slice(0, 15), Title: 'B' },
      ]),
    ).toBe('duplicate_record');
    expect(await code([{ Id: AccountId, Title: 'A' }])).toBe('wrong_object');
    expect(await code([{ Id, AccountId: Id }])).toBe('wrong_object');
    expect(await code([{ Id, AccountId: '001999999999999' }])).toBe('record_not_found');
    expect(await code([{ Id: hidden.Id, Amount: 1 }], 'Opportunity')).toBe('record_not_found');
  });

  it('stores text that Composite would read as a reference', async () => {
    const contacts = await h.query('SELECT Id FROM Contact LIMIT 2');
    await h.as('admin').act(...update(contacts.map(({ Id }) => ({ Id, Title: '@{row0.id}' }))));
    expect(await h.query("SELECT Id FROM Contact WHERE Title = '@{row0.id}'")).toHaveLength(2);
  });
});

describe('upsert_records', () => {
  const known = { Email: 'INES.Magalhaes@aurora.example', Title: 'Founder' };
  const fresh = { Email: "d'avila@new.example", LastName: "D'Ávila" };

  it('matches on a key that is not unique, for a user without View All Data', async () => {
    const call = await h.as('rep').act(...upsert('email', [known, fresh]));
    expect(call).toMatchObject({ status: 'succeeded', card: { counts: { create: 1, update: 1 } } });
    expect(call.card.notes.map(inEnglish)).toEqual(['Matched on Email, among the records that you can see.']);
    expect(await h.query("SELECT Id FROM Contact WHERE Title = 'Founder' AND FirstName = 'Inês'")).toHaveLength(1);
    expect((await h.as('rep').call(...upsert('Email', [fresh]))).card.counts).toMatchObject({ create: 0, update: 1 });
  });

  it('refuses a key that matches several records, repeats, is blank or cannot be matched on', async () => {
    const code = async (...args) => (await h.as('rep').call(...upsert(...args))).error.code;
    expect(await code('LastName', [{ LastName: 'Magalhães', Title: 'A' }])).toBe('ambiguous_key');
    expect(await code('Email', [known, { Email: known.Email.toLowerCase() }])).toBe('duplicate_record');
    expect(await code('Email', [{ LastName: 'A' }])).toBe('missing_key');
    expect(await code('Description', [{ Description: 'A' }])).toBe('invalid_key');
  });

  it('goes stale when a new key appears, or a matched one moves', async () => {
    const creating = await h.as('rep').call(...upsert('Email', [fresh]));
    const updating = await h.as('rep').call(...upsert('Email', [known]));
    await h.write('POST', '/sobjects/Contact', { ...fresh, OwnerId: h.org.users.rep.id });
    await h.write('PATCH', `/sobjects/Contact/${updating.card.changes[0].id}`, { Email: 'other@aurora.example' });
    expect((await h.as('rep').approve(creating)).status).toBe('stale');
    expect((await h.as('rep').approve(updating)).status).toBe('stale');
  });
});

describe('delete_records', () => {
  async function family() {
    const add = async (object, values) => (await h.write('POST', `/sobjects/${object}`, values)).id;
    const account = await add('Account', { Name: 'Doomed' });
    const contact = await add('Contact', { LastName: 'First', AccountId: account });
    await add('Contact', { LastName: 'Second', AccountId: account });
    await add('Task', { Subject: 'On both', WhoId: contact, WhatId: account });
    await add('Task', { Subject: 'On the contact', WhoId: contact });
    return { account, contact };
  }

  it('counts what cascades, through every level and each record once', async () => {
    const { account } = await family();
    const call = await h.as('admin').act('delete_records', { ids: [account] });
    expect(call.card.notes.map(inEnglish)).toEqual([
      'Also deletes related Contacts: 2.',
      'Also deletes related Tasks: 2.',
      'Dependent records that you cannot see are deleted too, and are not counted.',
    ]);
    expect(h.org.ledger().at(-1).changes).toHaveLength(5);
  });

  it('deletes a child before its parent, and does not count it twice', async () => {
    const { account, contact } = await family();
    const call = await h.as('admin').act('delete_records', { ids: [account, contact] });
    expect(call.status).toBe('succeeded');
    expect(call.card.notes.map(inEnglish)).toContain('Also deletes related Contacts: 1.');
  });

  it('is partial when the user may read one of the records but not delete it', async () => {
    const { id: theirs } = await h.write('POST', '/sobjects/Lead', leads(1)[0]);
    const mine = await one(`SELECT Id FROM Lead WHERE OwnerId = '${h.org.users.rep.id}'`);
    const call = await h.as('rep').act('delete_records', { ids: [mine.Id, theirs] });
    expect(call).toMatchObject({ status: 'partial', error: { code: 'INSUFFICIENT_ACCESS_OR_READONLY' } });
    expect(call.text).toContain(`${theirs} failed`);
  });

  it('holds a delete of 200 records, and sends it once though the org then answers 503', async () => {
    await h.as('rep').act(...create(leads(200)));
    const held = await h.as('rep').call('delete_records', { ids: (await newLeads()).map(({ Id }) => Id) });
    expect(held).toMatchObject({ status: 'pending', card: { effects: ['delete'], counts: { delete: 200 } } });
    expect(await newLeads()).toHaveLength(200);
    h.org.fault({ kind: '503-after-commit' });
    expect((await h.as('rep').approve(held)).status).toBe('unknown');
    expect(h.org.requests().filter(({ method }) => method === 'DELETE')).toHaveLength(1);
  });
});
