import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { importer } from '../../../test/support/imports.ts';
import { HOUR, MINUTE } from '../../core/clock.ts';
import { inEnglish } from '../../core/phrase.ts';

const h = useHarness({
  definitions: `
tool: load
kind: file-mapping
description: Update opportunities from an attached list. Does not create any.
object: Opportunity
operation: update
matchKey: Id
columns: { Id: Id, Discount: Discount_Percent__c }
---
tool: discount
kind: record-action
description: Set the discount of one opportunity. Does not change its stage.
object: Opportunity
operation: update
fields: { Discount_Percent__c: {} }
---
tool: escalate
kind: flow
description: Escalate one case. Does not close it.
flow: Escalate_Case`,
});

const TOOLS = ['load', 'discount', 'escalate', 'update_records', 'create_records', 'delete_records', 'post_to_chatter'];
const ABOVE_20 = { object: 'Opportunity', when: 'new.Discount_Percent__c != null && new.Discount_Percent__c > 20' };
const MANAGER = { name: 'Large discount', ...ABOVE_20, approval: 'second-person', approvers: { groups: ['Managers'] } };
const ALL_AUTOMATIC = { name: 'Anything', approval: 'automatic' };

const setRules = (...approvalRules) =>
  h.apply(JSON.stringify({ agent: 'test', tools: TOOLS, audience: 'everyone', approvalRules }));
const discounts = (...percents) => ({
  object: 'Opportunity',
  records: percents.map((percent, at) => ({ Id: deals[at], Discount_Percent__c: percent })),
});
const propose = (...percents) => h.as('rep').call('update_records', discounts(...percents));
const codeOf = (promise) => promise.catch((error) => error.problem.code);
const inbox = async (name) => (await h.gate.list(h.as(name).id, { toApprove: true })).map(({ id }) => id);

let deals = [];
beforeEach(async () => {
  deals = (await h.query('SELECT Id FROM Opportunity WHERE IsClosed = false LIMIT 3', 'rep')).map(({ Id }) => Id);
});

describe('a second person', () => {
  beforeEach(() => setRules(MANAGER));

  test('approves what the requester cannot, and the write runs as the requester', async () => {
    const held = await h.as('rep').call('discount', { id: deals[0], Discount_Percent__c: '21' });
    expect(held.card.notes.map(inEnglish)).toContain('A second person, in Managers, must approve this: Large discount');
    expect(await codeOf(h.as('rep').approve(held))).toBe('second_person_needed');
    expect(await codeOf(h.as('viewer').approve(held))).toMatch(/call_not_found|not_approver/);
    expect([await inbox('admin'), await inbox('viewer'), await inbox('rep')]).toEqual([[held.id], [], []]);
    expect(h.org.ledger()).toEqual([]);

    expect(await h.as('admin').approve(held)).toMatchObject({ status: 'succeeded', decidedBy: h.as('admin').id });
    const [deal] = await h.query(
      `SELECT LastModifiedById, Discount_Percent__c FROM Opportunity WHERE Id = '${deals[0]}'`,
    );
    expect(deal).toMatchObject({ LastModifiedById: h.as('rep').id, Discount_Percent__c: 21 });
  });

  test('is not needed below the line, and is never the requester, even one in the group', async () => {
    expect((await h.as('rep').approve(await propose(20))).status).toBe('succeeded');
    const own = await h.as('admin').call('update_records', discounts(22));
    expect(await codeOf(h.as('admin').approve(own))).toBe('second_person_needed');
  });

  test('who cannot read the records can neither see, approve nor deny the call', async () => {
    const [held, manager] = [await propose(23), h.as('support')];
    expect(await inbox('support')).toEqual([]);
    const codes = await Promise.all([manager.get(held), manager.approve(held), manager.deny(held)].map(codeOf));
    expect(codes).toEqual(['call_not_found', 'call_not_found', 'call_not_found']);
  });

  test('must be able to read each field on the card', async () => {
    await setRules({ name: 'Accounts', object: 'Account', approval: 'second-person' });
    const [{ Id }] = await h.query('SELECT Id FROM Account LIMIT 1');
    const change = (values) =>
      h.as('admin').call('update_records', { object: 'Account', records: [{ Id, ...values }] });
    const [hidden, open] = [await change({ AnnualRevenue: 7 }), await change({ Phone: '555 0100' })];
    expect(await inbox('viewer')).toEqual([open.id]);
    expect(await codeOf(h.as('viewer').approve(hidden))).toBe('call_not_found');
    expect((await h.as('viewer').approve(open)).status).toBe('succeeded');
  });

  test('can deny, and has 72 hours', async () => {
    const denied = await h.as('admin').deny(await propose(23), 'Too much');
    expect(denied.text).toContain('The approver denied it: Too much');
    const held = await propose(24);
    h.advance(72 * HOUR - MINUTE);
    expect((await h.as('rep').get(held)).status).toBe('pending');
    h.advance(MINUTE);
    expect((await h.as('admin').approve(held)).status).toBe('expired');
  });

  test('is asked for again, or no longer, when the card is narrowed or renewed', async () => {
    const rep = h.as('rep');
    const large = await h.gate.revise(rep.id, (await propose(1, 24)).id, [1]);
    expect(large.card.approvers).toHaveLength(1);
    await rep.deny(large);
    const small = await h.gate.revise(rep.id, (await propose(1, 24)).id, [0]);
    expect((await rep.approve(small)).status).toBe('succeeded');
  });

  test('is needed for an import if any row asks for one', async () => {
    const rep = importer(h, 'rep');
    const held = await rep.dryRun('load', `Id,Discount\n${deals[0]},1\n${deals[1]},2\n${deals[2]},24\n`);
    expect(await codeOf(rep.approve(held))).toBe('second_person_needed');
    expect((await h.as('admin').approve(held)).status).toBe('succeeded');
  });
});

test('a rule that is added while a call waits is not got round by the older card', async () => {
  await setRules();
  const [rep, held, unrelated] = [h.as('rep'), await propose(24.5), await propose(1.5)];
  await setRules({ name: 'Other', object: 'Account', approval: 'refuse' });
  expect((await rep.approve(unrelated)).status).toBe('succeeded');
  await setRules(MANAGER);
  expect(await rep.approve(held)).toMatchObject({ status: 'stale', error: { code: 'rules_changed' } });
  expect((await h.gate.renew(rep.id, held.id)).card.approvers).toHaveLength(1);
  expect(h.org.ledger()).toHaveLength(1);
});

test('a field that a rule reads is fetched, is not shown, and makes the call stale when it changes', async () => {
  await setRules({
    name: 'Big',
    object: 'opportunity',
    when: "new.amount > 1e9 || old.Account.Name == 'X'",
    approval: 'refuse',
  });
  const held = await propose(2.5);
  expect(held.card.changes[0].fields.map(({ field }) => field)).toEqual(['Discount_Percent__c']);
  const [{ AccountId }] = await h.query(`SELECT AccountId FROM Opportunity WHERE Id = '${deals[0]}'`);
  await h.write('PATCH', `sobjects/Account/${AccountId}`, { Name: 'X' });
  expect((await h.as('rep').approve(held)).status).toBe('stale');
  expect((await h.gate.renew(h.as('rep').id, held.id)).error.code).toBe('refused_by_rule');
});

test('a rule that cannot be evaluated refuses: on a blank, a default, or a result that is not true', async () => {
  const blank = await setRules({ ...MANAGER, when: 'new.Discount_Percent__c > 20' });
  expect(blank.warnings.map(({ message }) => message).join()).toContain('when new.Discount_Percent__c is empty');
  await h.write('PATCH', `sobjects/Opportunity/${deals[0]}`, { Discount_Percent__c: 5 });
  expect((await propose(null)).error.code).toBe('rule_failed');
  await setRules({ ...ALL_AUTOMATIC, when: 'args.object' });
  expect((await propose(3)).error.code).toBe('rule_failed');

  const account = { object: 'Account', records: [{ Name: 'New' }] };
  await setRules({ name: 'Owner', object: 'Account', when: 'new.OwnerId != user.id', approval: 'refuse' });
  expect((await h.as('admin').call('create_records', account)).error.code).toBe('rule_failed');
  await setRules({
    name: 'Owner',
    object: 'Account',
    when: 'has(new.OwnerId) && new.OwnerId != user.id',
    approval: 'refuse',
  });
  expect((await h.as('admin').call('create_records', account)).status).toBe('pending');
});

test('imports, repeats, deletes, sends and undeclared effects are never automatic', async () => {
  await setRules(ALL_AUTOMATIC);
  const admin = h.as('admin');
  const account = { object: 'Account', records: [{ Name: 'Automatic' }] };
  expect(await admin.call('create_records', account)).toMatchObject({ status: 'succeeded', decidedBy: 'rule' });
  const [{ Id: caseId }] = await h.query('SELECT Id FROM Case LIMIT 1');
  const calls = [
    await admin.call('create_records', account),
    await admin.call('delete_records', { ids: [deals[1]] }),
    await admin.call('post_to_chatter', { record_id: deals[1], text: 'Hello' }),
    await admin.call('escalate', { caseId }),
    await importer(h).dryRun('load', `Id,Discount\n${deals[0]},3.5\n`),
  ];
  expect(calls.map(({ status }) => status)).toEqual(Array(5).fill('pending'));
  expect(calls.map(({ card }) => card.untrusted)).toEqual(Array(5).fill(undefined));
  expect(h.org.ledger()).toHaveLength(1);
  h.advance(9 * HOUR);
});

test('over any rules and rows, the strictest match decides, and a row with no match asks the requester', async () => {
  const STRICTNESS = ['automatic', 'requester', 'second-person', 'refuse'];
  const approval = fc.constantFrom('automatic', 'automatic', ...STRICTNESS);
  const rule = fc.record({ approval, from: fc.nat(12), width: fc.nat(24), count: fc.nat(2) });
  const rows = fc.array(fc.nat(23), { minLength: 1, maxLength: 3 });
  const seen = new Set();
  let run = 0;
  const property = fc.asyncProperty(fc.array(rule, { maxLength: 3 }), rows, async (rules, whole) => {
    const percents = whole.map((percent) => Number((percent + (run + 1) / 100).toFixed(2)));
    run = (run + 1) % 99;
    const field = 'new.Discount_Percent__c';
    await setRules(
      ...rules.map(({ approval, from, width, count }, at) => ({
        name: `Rule ${at}`,
        object: 'Opportunity',
        when: `${field} > ${from} && ${field} < ${from + width} && count > ${count}`,
        approval,
      })),
    );
    const levels = percents.flatMap((percent) => {
      const matching = rules.filter((r) => percent > r.from && percent < r.from + r.width && percents.length > r.count);
      return matching.length > 0 ? matching.map((r) => STRICTNESS.indexOf(r.approval)) : 1;
    });
    const before = h.org.ledger().length;
    const call = await propose(...percents);
    const got =
      { succeeded: 'automatic', refused: 'refuse' }[call.status] ??
      (call.card.approvers ? 'second-person' : 'requester');
    expect(got).toBe(STRICTNESS[Math.max(...levels)]);
    expect(h.org.ledger().length > before).toBe(got === 'automatic');
    seen.add(got);
  });
  await fc.assert(property, { numRuns: 50 });
  expect(seen.size).toBe(4);
});

test.each([
  ['when: new.Amount >', 'not valid CEL'],
  ['when: new.Amont > 1', 'Did you mean Amount'],
  ['when: nw.Amount > 1', '"nw", which is not known'],
  [`when: new['Amount'] > 1`, 'needs a field after a dot'],
  [`when: new.Amount > '5'`, 'cannot be evaluated'],
  ['when: new.Amount', 'not true or false'],
  ['when: false && lower(new.Name)', 'no function lower'],
  ['when: new.Net_Amount__c > 1', 'not known until Salesforce saves'],
  ['when: new.IsClosed', 'not known'],
  ['tools: [discont]', 'Did you mean discount'],
  ['approvers: { groups: [Managers] }', 'has no meaning'],
])('apply names the file and line of `%s`', async (line, words) => {
  const yaml = `agent: wrong\ntools: [discount]\napprovalRules:\n  - name: A\n    object: Opportunity\n    ${line}\n    approval: refuse`;
  const { errors } = await h.apply(yaml).catch((error) => error);
  expect(errors).toMatchObject([{ file: 'test.yaml', line: 6 }]);
  expect(`${errors[0].message} ${errors[0].fix}`).toContain(words);
});

test('a rule can read a field that is closed to the agent', async () => {
  const access = { Opportunity: { operations: ['read', 'update'], fields: ['Name', 'Discount_Percent__c'] } };
  const approvalRules = [{ name: 'Small', object: 'Opportunity', when: 'old.Amount < 1e9', approval: 'automatic' }];
  await h.apply(JSON.stringify({ agent: 'narrow', tools: ['discount'], audience: 'everyone', access, approvalRules }));
  const call = await h.as('rep', { agent: 'narrow' }).call('discount', { id: deals[0], Discount_Percent__c: 4.75 });
  expect(call.status).toBe('succeeded');
  expect(JSON.stringify(call.card)).not.toContain('Amount');
});

test('macros, blanks and the other facts work in a condition', async () => {
  const when =
    "!effects.exists(e, e == 'send') && has(new.Name) && !has(new.NextStep) && tool.startsWith('update') && changed.Discount_Percent__c && operation == 'update'";
  await setRules({ name: 'All', object: 'Opportunity', when, approval: 'refuse' });
  expect((await propose(4.25)).error.code).toBe('refused_by_rule');
});
