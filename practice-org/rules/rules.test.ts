import { describe, expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { org, admin, rep, support } = useOrgApi();

test('assignment rules run on create and update unless the header says not to', async () => {
  const ownerOf = async (id) => (await admin.rows(`SELECT Owner.Name FROM Case WHERE Id = '${id}'`))[0].Owner.Name;
  const create = async (Origin, headers = {}) =>
    (await support.send('POST', '/sobjects/Case', { Origin }, headers)).body.id;
  expect(await ownerOf(await create('Web'))).toBe('Support Queue');
  expect(await ownerOf(await create('Phone'))).toBe("Siobhán O'Rourke");

  const kept = await create('Web', { 'Sforce-Auto-Assign': 'FALSE' });
  expect(await ownerOf(kept)).toBe("Siobhán O'Rourke");
  await support.update('Case', kept, { Subject: 'A plain edit' });
  expect(await ownerOf(kept)).toBe('Support Queue');
});

describe('duplicate rules', () => {
  const ALLOW = { 'Sforce-Duplicate-Rule-Header': 'allowSave=true' };

  test('an alert blocks until the header allows the save', async () => {
    const [{ Id, Phone }] = await rep.rows("SELECT Id, Phone FROM Account WHERE Name = 'Café Aurora'");
    const twin = { Name: 'CAFÉ AURORA', Phone };
    const { code, body } = await rep.send('POST', '/sobjects/Account', twin);
    expect(code).toBe('DUPLICATES_DETECTED');
    expect(body[0].duplicateResult).toMatchObject({
      allowSave: true,
      matchResults: [{ matchRecords: [{ record: { Id } }] }],
    });
    expect((await rep.send('POST', '/sobjects/Account', twin, ALLOW)).status).toBe(201);
    expect((await rep.send('PATCH', `/sobjects/Account/${Id}`, { Rating: 'Hot' })).status).toBe(204);
  });

  test('a block cannot be allowed, and blanks match nothing', async () => {
    const [{ Email }] = await rep.rows('SELECT Email FROM Lead LIMIT 1');
    const lead = { LastName: 'Twin', Company: 'Twin' };
    await rep.create('Lead', lead);
    const id = await rep.create('Lead', lead);
    expect((await rep.send('PATCH', `/sobjects/Lead/${id}`, { Email }, ALLOW)).code).toBe('DUPLICATES_DETECTED');
  });
});

describe('approvals', () => {
  const request = (user, actionType, contextId) =>
    user.send('POST', '/process/approvals/', { requests: [{ actionType, contextId }] });
  const deal = (user, Discount_Percent__c) =>
    user.create('Opportunity', {
      Name: 'Deal',
      StageName: 'Prospecting',
      CloseDate: '2030-01-01',
      Discount_Percent__c,
    });

  test('a submitted record is locked until its approver decides', async () => {
    const id = await deal(rep, 25);
    const [result] = (await request(rep, 'Submit', id)).body;
    expect(result).toMatchObject({
      success: true,
      entityId: id,
      instanceStatus: 'Pending',
      actorIds: [org().users.admin.id],
    });
    expect(org().ledger().at(-1).changes).toMatchObject([{ object: 'ProcessInstance', id: result.instanceId }]);
    expect(await rep.rows(`SELECT Status FROM ProcessInstance WHERE TargetObjectId = '${id}'`)).toMatchObject([
      { Status: 'Pending' },
    ]);

    const edit = () => rep.send('PATCH', `/sobjects/Opportunity/${id}`, { NextStep: 'Sign' });
    const refusals = [
      await edit(),
      await rep.send('DELETE', `/sobjects/Opportunity/${id}`),
      await request(rep, 'Submit', id),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(['ENTITY_IS_LOCKED', 'ENTITY_IS_LOCKED', 'ALREADY_IN_PROCESS']);
    expect((await request(rep, 'Approve', result.newWorkitemIds[0])).code).toBe('INSUFFICIENT_ACCESS_OR_READONLY');
    await request(admin, 'Approve', result.newWorkitemIds[0]);
    expect((await edit()).status).toBe(204);
  });

  test('the record has to meet the entry criteria, and be visible', async () => {
    expect((await request(rep, 'Submit', await deal(rep, 5))).code).toBe('NO_APPLICABLE_PROCESS');
    expect((await request(rep, 'Submit', await deal(admin, 25))).code).toBe(
      'INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY',
    );
  });
});

test('a new campaign has the two usual member statuses', async () => {
  const id = await admin.create('Campaign', { Name: 'Open Day' });
  const statuses = await rep.rows(
    `SELECT Label FROM CampaignMemberStatus WHERE CampaignId = '${id}' ORDER BY SortOrder`,
  );
  expect(statuses).toMatchObject([{ Label: 'Sent' }, { Label: 'Responded' }]);
});
