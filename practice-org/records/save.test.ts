import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';
import { loadProject } from '../project/load.ts';
import { executeQuery } from '../soql/execute.ts';
import { deleteRecord, undeleteRecord } from './delete.ts';
import { createRecord, updateRecord } from './save.ts';
import { seededStore } from './seed.ts';

const { org, admin, rep, support, viewer } = useOrgApi();
const DEAL = { Name: 'Deal', StageName: 'Qualification', CloseDate: '2027-03-01' };
const firstId = async (from) => (await admin.rows(`SELECT Id FROM ${from} LIMIT 1`))[0].Id;

test.each([
  ['Account', { Name: '  ' }, 'REQUIRED_FIELD_MISSING'],
  ['Account', { Name: 'x'.repeat(256) }, 'STRING_TOO_LONG'],
  ['Account', { Name: 'a', NumberOfEmployees: 'many' }, 'JSON_PARSER_ERROR'],
  ['Account', { Name: 'a', AnnualRevenue: 1e18 }, 'NUMBER_OUTSIDE_VALID_RANGE'],
  ['Account', { Name: 'a', AnnualRevenue: -1 }, 'FIELD_CUSTOM_VALIDATION_EXCEPTION'],
  ['Account', { Name: 'a', External_Id__c: 'acc-1001' }, 'DUPLICATE_VALUE'],
  ['Account', { Name: 'a', CreatedDate: '2020-01-01T00:00:00Z' }, 'INVALID_FIELD_FOR_INSERT_UPDATE'],
  ['Account', { Name: 'a', ParentId: 'nonsense' }, 'MALFORMED_ID'],
  ['Account', { Name: 'a', ParentId: '001000000000001' }, 'INVALID_CROSS_REFERENCE_KEY'],
  ['Account', { Name: 'a', ParentId: '003000000000001' }, 'FIELD_INTEGRITY_EXCEPTION'],
  ['Contact', { LastName: 'a', Birthdate: '2027-02-30' }, 'JSON_PARSER_ERROR'],
  ['Contact', { LastName: 'a', Birthdate: '01/02/2027' }, 'JSON_PARSER_ERROR'],
  ['Contact', { LastName: 'a', Email: 'nobody' }, 'INVALID_EMAIL_ADDRESS'],
  ['Contact', { LastName: 'a', Account: { External_Id__c: 'none' } }, 'INVALID_FIELD'],
  ['Case', { Product_Line__c: 'Toasters' }, 'INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST'],
  ['Case', { Product_Line__c: 'Grinders', Component__c: 'Boiler' }, 'INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST'],
  ['Case', { RecordTypeId: '012000000000009' }, 'INVALID_CROSS_REFERENCE_KEY'],
  ['Event', { Subject: 'No time' }, 'REQUIRED_FIELD_MISSING'],
])('a new %s with %j is refused', async (object, values, code) => {
  expect(await admin.send('POST', `/sobjects/${object}`, values)).toMatchObject({ status: 400, code });
  expect(org().ledger()).toEqual([]);
});

test('values are stored as Salesforce stores them', async () => {
  const id = await admin.create('Contact', {
    firstname: ' Ana ',
    LastName: 'Sá',
    Email: 'Ana@Example.com',
    LeadSource: 'web',
    Title: '',
    EmailBouncedDate: '2027-01-02T07:00:00.900-03:00',
    Account: { External_Id__c: 'ACC-1001' },
  });
  expect(await admin.get('Contact', id)).toMatchObject({
    Name: 'Ana Sá',
    Email: 'ana@example.com',
    LeadSource: 'Web',
    Title: null,
    DoNotCall: false,
    EmailBouncedDate: '2027-01-02T10:00:00.000+0000',
    AccountId: await firstId("Account WHERE Name = 'Café Aurora'"),
    OwnerId: org().users.admin.id,
  });
});

describe('derived values', () => {
  test('a case gets its defaults and the next number, and closes with its status', async () => {
    const [{ last }] = await admin.rows('SELECT MAX(CaseNumber) last FROM Case');
    const id = await support.create('Case', { Product_Line__c: 'Grinders', Component__c: 'Burrs' });
    const CaseNumber = String(Number(last) + 1).padStart(8, '0');
    expect(await support.get('Case', id)).toMatchObject({
      CaseNumber,
      Status: 'New',
      IsClosed: false,
      ClosedDate: null,
    });
    await support.update('Case', id, { Status: 'Closed' });
    expect(await support.get('Case', id)).toMatchObject({ IsClosed: true, ClosedDate: expect.any(String) });
    await support.update('Case', id, { Status: 'Working' });
    expect(await support.get('Case', id)).toMatchObject({ IsClosed: false, ClosedDate: null });
  });

  test('an opportunity follows its stage and its products', async () => {
    const OpportunityId = await rep.create('Opportunity', {
      ...DEAL,
      Amount: 1,
      Probability: 33,
      Discount_Percent__c: 10,
    });
    expect(await rep.get('Opportunity', OpportunityId)).toMatchObject({ Probability: 33, IsClosed: false });
    const PricebookEntryId = await firstId('PricebookEntry WHERE IsActive = true');
    const line = await admin.create('OpportunityLineItem', {
      OpportunityId,
      PricebookEntryId,
      Quantity: 3,
      UnitPrice: 100,
    });
    await rep.update('Opportunity', OpportunityId, { StageName: 'Closed Won', Amount: 7 });
    expect(await rep.get('Opportunity', OpportunityId)).toMatchObject({
      Amount: 300,
      Net_Amount__c: 270,
      Probability: 100,
      IsWon: true,
    });
    await admin.update('OpportunityLineItem', line, { Quantity: 1 });
    expect((await rep.get('Opportunity', OpportunityId)).Amount).toBe(100);
  });

  test('a roll-up follows its children, and a validation rule sees the old value', async () => {
    const Account__c = await admin.create('Account', { Name: 'Zeta' });
    const Model__c = await firstId('Product2');
    const machine = await admin.create('Machine__c', { Account__c, Model__c, Status__c: 'Running' });
    expect((await admin.get('Account', Account__c)).Machines_In_Service__c).toBe(1);
    await admin.update('Machine__c', machine, { Status__c: 'Retired' });
    expect((await admin.get('Account', Account__c)).Machines_In_Service__c).toBe(0);
    const revived = await admin.send('PATCH', `/sobjects/Machine__c/${machine}`, { Status__c: 'Running' });
    expect(revived.body).toMatchObject([{ errorCode: 'FIELD_CUSTOM_VALIDATION_EXCEPTION', fields: ['Status__c'] }]);
  });

  test('an event keeps its length when it moves', async () => {
    const id = await rep.create('Event', {
      StartDateTime: '2027-01-02T10:00:00Z',
      EndDateTime: '2027-01-02T10:45:00Z',
    });
    await rep.update('Event', id, { StartDateTime: '2027-01-03T09:00:00Z' });
    expect(await rep.get('Event', id)).toMatchObject({
      DurationInMinutes: 45,
      ActivityDate: '2027-01-03',
      EndDateTime: '2027-01-03T09:45:00.000+0000',
    });
  });

  test("a person joins a campaign once, with one of that campaign's statuses", async () => {
    const member = { CampaignId: await admin.create('Campaign', { Name: 'Fair' }), LeadId: await firstId('Lead') };
    await admin.create('CampaignMemberStatus', { CampaignId: member.CampaignId, Label: 'Came', HasResponded: true });
    const id = await admin.create('CampaignMember', { ...member, Status: 'came' });
    expect(await admin.get('CampaignMember', id)).toMatchObject({ Status: 'Came', HasResponded: true });
    expect((await admin.send('POST', '/sobjects/CampaignMember', member)).code).toBe('DUPLICATE_VALUE');
  });
});

test('writes are held to object, field and record access', async () => {
  const account = await firstId('Account');
  const others = await admin.create('Opportunity', DEAL);
  const attempts = [
    [viewer, 'POST', '/sobjects/Account', { Name: 'a' }, 'CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY'],
    [viewer, 'DELETE', `/sobjects/Account/${account}`, undefined, 'INSUFFICIENT_ACCESS_OR_READONLY'],
    [rep, 'GET', `/sobjects/Opportunity/${others}`, undefined, 'NOT_FOUND'],
    [rep, 'PATCH', `/sobjects/Opportunity/${others}`, { Name: 'a' }, 'INSUFFICIENT_ACCESS_OR_READONLY'],
    [rep, 'POST', '/sobjects/Task', { WhatId: others }, 'INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY'],
    [support, 'POST', '/sobjects/Opportunity', DEAL, 'NOT_FOUND'],
    [support, 'POST', '/sobjects/Case', { Service_Tier__c: 'Gold' }, 'INVALID_FIELD_FOR_INSERT_UPDATE'],
  ];
  for (const [user, method, path, body, code] of attempts)
    expect((await user.send(method, path, body)).code, path).toBe(code);
  expect(org().ledger()).toHaveLength(1);
});

async function adminSession() {
  const model = await loadProject();
  const store = seededStore(model);
  const session = { store, user: model.users.admin };
  const count = (from, includeDeleted) =>
    executeQuery(session, `SELECT COUNT() FROM ${from}`, includeDeleted).totalSize;
  return { session, store, count, account: store.object('Account'), contact: store.object('Contact') };
}

describe('the recycle bin', () => {
  test('a delete cascades and clears lookups, and an undelete puts both back', async () => {
    const { session, count, account, contact } = await adminSession();
    const id = createRecord(session, account, { Name: 'Zeta' });
    const child = createRecord(session, contact, { LastName: 'Zed', AccountId: id });
    createRecord(session, account, { Name: 'Branch', ParentId: id });
    const state = () => [count(`Contact WHERE AccountId = '${id}'`), count(`Account WHERE ParentId = '${id}'`)];

    deleteRecord(session, account, id);
    expect(state()).toEqual([0, 0]);
    expect(count("Contact WHERE LastName = 'Zed' AND IsDeleted = true", true)).toBe(1);
    expect(() => undeleteRecord(session, contact, child)).toThrow('undelete the parent first');
    undeleteRecord(session, account, id);
    expect(state()).toEqual([1, 1]);
  });

  test('a unique value that was taken meanwhile blocks an undelete', async () => {
    const { session, account } = await adminSession();
    const id = createRecord(session, account, { Name: 'One', External_Id__c: 'K' });
    deleteRecord(session, account, id);
    createRecord(session, account, { Name: 'Two', External_Id__c: 'K' });
    expect(() => undeleteRecord(session, account, id)).toThrow('duplicate value found');
  });

  test('an account with cases cannot be deleted, and loses nothing in the attempt', async () => {
    const AccountId = await admin.create('Account', { Name: 'Zeta' });
    const contact = await admin.create('Contact', { LastName: 'Zed', AccountId });
    await admin.create('Case', { AccountId });
    expect((await admin.send('DELETE', `/sobjects/Account/${AccountId}`)).code).toBe('DELETE_FAILED');
    expect((await admin.get('Contact', contact)).AccountId).toBe(AccountId);
  });
});

test('an index agrees with a scan after any run of writes and rollbacks', async () => {
  const { session, store, count, account } = await adminSession();
  const step = fc.tuple(
    fc.constantFrom('create', 'update', 'delete', 'roll back'),
    fc.constantFrom('a', 'A', 'b', null),
    fc.nat(),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
      const start = store.savepoint();
      for (const [operation, Site, pick] of steps) {
        const ids = [...store.table(account).rows.values()].filter(({ Name }) => Name === 'T').map(({ Id }) => Id);
        const id = ids[pick % ids.length];
        if (operation === 'roll back') store.rollBack(start);
        else if (operation === 'create' || !id) createRecord(session, account, { Name: 'T', Site });
        else if (operation === 'update') updateRecord(session, account, id, { Site });
        else deleteRecord(session, account, id);
        expect(count("Account WHERE Site = 'a'")).toBe(count("Account WHERE Site LIKE 'a'"));
      }
      store.rollBack(start);
    }),
    { numRuns: 40 },
  );
});
