import { describe, expect, it } from 'vitest';
import { useHarness } from '../../../../test/support/harness.ts';
import { inEnglish } from '../../../core/phrase.ts';

const h = useHarness({
  definitions: `
{ agent: test, audience: everyone, tools: [send_email, post_to_chatter, log_activity, submit_for_approval] }
---
{ agent: narrow, audience: everyone, tools: [send_email], recipients: context }`,
});

const one = async (soql) => (await h.query(`${soql} LIMIT 1`))[0];
const contact = (key = 'CON-2001') => one(`SELECT Id, AccountId, Email FROM Contact WHERE External_Id__c = '${key}'`);
const detailsOf = ({ card }) => card.details.map(({ label, value }) => `${inEnglish(label)}: ${value}`);
const email = (...ids) => ['send_email', { recipient_ids: ids, subject: 'Hello', body: 'Line one\n<b>two</b>' }];

describe('send_email', () => {
  it('shows the address and the whole message, sends it as plain text and logs it', async () => {
    const { Id, Email } = await contact();
    const call = await h.as('rep').act('send_email', { ...email(Id)[1], subject: 'Hello\r\nBcc: x@else.example' });
    expect(call.status).toBe('succeeded');
    expect(detailsOf(call).slice(1)).toEqual([
      `To: ${Email} (Inês Magalhães)`,
      'Subject: Hello Bcc: x@else.example',
      'Message: Line one\n<b>two</b>',
    ]);
    expect(h.org.outbox()).toMatchObject([{ to: [Email], bcc: [], body: 'Line one\n<b>two</b>', isHtml: false }]);
    expect(await h.query(`SELECT Id FROM Task WHERE WhoId = '${Id}' AND Subject LIKE 'Email: Hello%'`)).toHaveLength(1);
  });

  it('writes to contacts, leads and users, each by itself', async () => {
    const ids = [(await contact()).Id, (await one('SELECT Id FROM Lead')).Id, h.org.users.admin.id];
    const call = await h.as('rep').act(...email(...ids));
    expect(call.status).toBe('succeeded');
    expect(h.org.outbox().map(({ to }) => to.length)).toEqual([1, 1, 1]);
    expect(call.card.notes.map(inEnglish)).toContain('The email to Amara Okafor has no record to be logged on.');
  });

  it('tells which of three emails failed behind HTTP 400, and sends the others once', async () => {
    const people = await Promise.all(['CON-2001', 'CON-2002', 'CON-2003'].map(contact));
    h.org.fault({ kind: 'row-lock', skip: 1 });
    const call = await h.as('rep').act(...email(...people.map(({ Id }) => Id)));
    expect(call.status).toBe('partial');
    expect(call.text).toContain(`${people[1].Id} failed`);
    expect(h.org.outbox().flatMap(({ to }) => to)).toEqual([people[0].Email, people[2].Email]);
  });

  it('takes no address as text, and writes to nobody who opted out or has no address', async () => {
    const { Id, AccountId } = await contact();
    const error = async (...ids) => (await h.as('rep').call(...email(...ids))).error;
    expect((await error('someone@else.example')).code).toBe('invalid_id');
    expect((await error(Id, Id.slice(0, 15))).code).toBe('duplicate_record');
    expect((await error(AccountId)).code).toBe('no_address');
    expect((await error((await one('SELECT Id FROM Case')).Id)).next).toContain('its contact, 003');
    await h.write('PATCH', `/sobjects/Contact/${Id}`, { HasOptedOutOfEmail: true });
    expect((await error(Id)).code).toBe('opted_out');
  });

  it.each([{ Email: 'other@else.example' }, { HasOptedOutOfEmail: true }])('goes stale after %j', async (change) => {
    const { Id } = await contact();
    const held = await h.as('rep').call(...email(Id));
    await h.write('PATCH', `/sobjects/Contact/${Id}`, change);
    expect((await h.as('rep').approve(held)).status).toBe('stale');
    expect(h.org.outbox()).toEqual([]);
  });

  it("keeps to the context record, or to a case's contact, when the agent says so", async () => {
    const { Id } = await contact();
    const other = await one(`SELECT Id, ContactId FROM Case WHERE ContactId != '${Id}' AND ContactId != null`);
    const outcome = async (recordId, to) => {
      const call = await h.as('support', { agent: 'narrow', recordId }).call(...email(to));
      return call.error?.code ?? call.status;
    };
    expect(await outcome(undefined, Id)).toBe('recipient_not_allowed');
    expect(await outcome(other.Id, Id)).toBe('recipient_not_allowed');
    expect(await outcome(Id, other.ContactId)).toBe('recipient_not_allowed');
    expect(await outcome(Id, Id.slice(0, 15))).toBe('pending');
    expect(await outcome(other.Id, other.ContactId)).toBe('pending');
  });

  it('fills a template, sends what the card showed, and treats merged text as text', async () => {
    const { Id } = await contact();
    const ticket = await one('SELECT Id, CaseNumber, Status FROM Case');
    await h.write('PATCH', `/sobjects/Case/${ticket.Id}`, { Subject: '$& {!User.Email}' });
    const args = { recipient_ids: [Id], template: 'Case Update', related_id: ticket.Id };
    const call = await h.as('support').act('send_email', args);
    const [{ subject, body }] = h.org.outbox();
    expect(subject).toBe(`Case ${ticket.CaseNumber}: $& {!User.Email}`);
    expect(body).toMatch(
      new RegExp(`^Dear Inês,\\s+Your case \\d+ is now ${ticket.Status}\\.[^{]+Siobhán O'Rourke\\n\\w`),
    );
    expect(detailsOf(call).slice(-2)).toEqual([`Subject: ${subject}`, `Message: ${body}`]);
  });

  it.each([
    [{ template: 'Case_Updte' }, 'Did you mean Case_Update'],
    [{ template: 'Case_Update' }, 'Pass the Case as related_id'],
    [{ template: 'Case_Update', body: 'Mine' }, 'its own subject and body'],
    [{ subject: 'Alone' }, 'no body'],
  ])('tells how to repair %j', async (args, words) => {
    const call = await h.as('support').call('send_email', { recipient_ids: [(await contact()).Id], ...args });
    expect(call.text).toContain(words);
  });
});

describe('post_to_chatter', () => {
  it('posts the text that the card showed', async () => {
    const { AccountId } = await contact();
    const call = await h.as('rep').act('post_to_chatter', { record_id: AccountId, text: 'Renewal agreed' });
    expect(detailsOf(call)).toEqual([`Record: Account Café Aurora (${AccountId})`, 'Post: Renewal agreed']);
    const post = await one(`SELECT Id, Body FROM FeedItem WHERE ParentId = '${AccountId}'`);
    expect(post.Body).toBe('Renewal agreed');
    expect(call.text).toContain(post.Id);
  });

  it('refuses a mention by id, and a name in place of a record', async () => {
    const post = async (args) => (await h.as('rep').call('post_to_chatter', args)).error.code;
    expect(await post({ record_id: h.org.users.rep.id, text: `@[${h.org.users.admin.id}] look` })).toBe(
      'invalid_value',
    );
    expect(await post({ record_id: 'All Staff', text: 'Hello' })).toBe('invalid_id');
  });
});

describe('log_activity', () => {
  async function log(args) {
    const { Id, AccountId } = await contact();
    const call = await h.as('rep').act('log_activity', { record_ids: [AccountId, Id], subject: 'Renewal', ...args });
    return call.status === 'succeeded' ? h.org.ledger().at(-1).changes[0].values : call.text;
  }

  it("logs a call as done, on the day that it was in the user's time zone", async () => {
    const { Id, AccountId } = await contact();
    expect((await h.reader('rep').user()).timeZone).toBe('GMT');
    expect(await log({ type: 'call', when: '2027-03-02T01:00:00+03:00', minutes: 5, notes: 'Went well' })).toEqual({
      Subject: 'Renewal',
      Description: 'Went well',
      WhoId: Id,
      WhatId: AccountId,
      ActivityDate: '2027-03-01',
      Status: 'Completed',
      TaskSubtype: 'Call',
      CallDurationInSeconds: 300,
    });
  });

  it('adds an open task, an event and an all-day event', async () => {
    expect(await log({ type: 'task', when: '2027-03-02' })).not.toHaveProperty('Status');
    const { EndDateTime } = await log({ type: 'event', when: '2027-03-02T09:00:00-03:00', minutes: 30 });
    expect(Date.parse(EndDateTime)).toBe(Date.parse('2027-03-02T12:30:00Z'));
    expect(await log({ type: 'event', when: '2027-03-02' })).toMatchObject({ IsAllDayEvent: true });
  });

  it('refuses an event with no start or no zone, and records that cannot share an activity', async () => {
    expect(await log({ type: 'event' })).toContain('needs its start');
    expect(await log({ type: 'event', when: '2027-03-02T09:00:00' })).toContain('with its zone');
    const record_ids = [(await one('SELECT Id FROM Lead')).Id, (await contact()).AccountId];
    expect(await log({ type: 'call', record_ids })).toContain('both Lead and Account');
  });
});

describe('submit_for_approval', () => {
  it("submits a record that a process accepts, and passes on Salesforce's refusal otherwise", async () => {
    const { Id } = await one(`SELECT Id FROM Opportunity WHERE OwnerId = '${h.org.users.rep.id}' AND IsClosed = false`);
    const submit = () => h.as('rep').act('submit_for_approval', { record_id: Id, comments: 'Key account' });
    expect(await submit()).toMatchObject({ status: 'failed', error: { code: 'NO_APPLICABLE_PROCESS' } });
    await h.write('PATCH', `/sobjects/Opportunity/${Id}`, { Discount_Percent__c: 20 });
    expect(await submit()).toMatchObject({ status: 'succeeded', text: expect.stringContaining('Pending') });
    expect(await submit()).toMatchObject({ status: 'failed', error: { code: 'ALREADY_IN_PROCESS' } });
  });
});
