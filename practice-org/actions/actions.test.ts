import { describe, expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { org, admin, rep, support, viewer } = useOrgApi();

const invoke = (user, action, ...inputs) => user.send('POST', `/actions/${action}`, { inputs });
const first = async (soql) => (await admin.rows(`${soql} LIMIT 1`))[0];
const maeve = () => first("SELECT Id, AccountId, Email FROM Contact WHERE Name = 'Maeve O\\'Brien'");
const errorOf = ({ status, body }) => [status, body[0].errors?.[0].statusCode];

describe('emailSimple', () => {
  const EMAIL = 'standard/emailSimple';

  test('merges a template, logs the activity, and shows in the ledger and the outbox', async () => {
    const contact = await maeve();
    const issue = await first(`SELECT Id, CaseNumber, Subject FROM Case WHERE AccountId = '${contact.AccountId}'`);
    const template = await first("SELECT Id FROM EmailTemplate WHERE DeveloperName = 'Case_Update'");
    const input = {
      recipientId: contact.Id,
      relatedRecordId: issue.Id,
      emailTemplateId: template.Id,
      logEmailOnSend: true,
    };
    expect((await invoke(support, EMAIL, input)).body).toMatchObject([{ isSuccess: true, outputValues: null }]);

    const outbox = org().outbox();
    expect(outbox).toMatchObject([{ to: [contact.Email], subject: `Case ${issue.CaseNumber}: ${issue.Subject}` }]);
    expect(outbox[0].body).toMatch(/^Dear Maeve,[\s\S]*Siobhán O'Rourke\nAlder & Finch/);
    expect((await admin.send('GET', '/practice/outbox')).body).toEqual(outbox);
    const [entry, ...others] = org().ledger();
    expect(entry.changes.map(({ operation, object }) => `${operation} ${object}`)).toEqual([
      'send EmailMessage',
      'create Task',
      'create EmailMessage',
    ]);
    expect(others).toEqual([]);
  });

  test('sends the good inputs of a request and answers 400 for the rest', async () => {
    const message = { emailSubject: 'Hi', emailBody: 'Olá' };
    const { status, body } = await invoke(
      rep,
      EMAIL,
      { ...message, recipientAddresses: ['a@one.example'], ccAddresses: 'b@two.example' },
      { ...message, emailAddresses: 'nobody' },
      { ...message, emailAddresses: 'c@three.example', logEmailOnSend: true },
    );
    expect([status, ...body.map(({ isSuccess }) => isSuccess)]).toEqual([400, true, false, false]);
    expect(org().outbox()).toMatchObject([{ to: ['a@one.example'], cc: ['b@two.example'], body: 'Olá' }]);
  });

  test('needs the permission, and has no address lists before 65.0', async () => {
    const input = { emailBody: 'x', emailAddresses: 'a@one.example' };
    expect(errorOf(await invoke(viewer, EMAIL, input))).toEqual([400, 'NO_SINGLE_MAIL_PERMISSION']);
    const { body } = await rep.send('GET', `/services/data/v64.0/actions/${EMAIL}`);
    expect(body.inputs.map(({ name }) => name)).not.toContain('recipientAddresses');
  });
});

test('chatterPost posts to a record that the user can see', async () => {
  const post = (user, subjectNameOrId) => invoke(user, 'standard/chatterPost', { text: 'Até já', subjectNameOrId });
  const { AccountId } = await maeve();
  const { feedItemId } = (await post(support, AccountId)).body[0].outputValues;
  expect(await rep.get('FeedItem', feedItemId)).toMatchObject({ Body: 'Até já', ParentId: AccountId });
  expect(errorOf(await post(support, (await first('SELECT Id FROM Opportunity')).Id))).toEqual([
    400,
    'INVALID_CROSS_REFERENCE_KEY',
  ]);
  expect(errorOf(await post(viewer, AccountId))).toEqual([400, 'CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY']);
});

describe('Apex', () => {
  const QUOTE = 'custom/apex/SendRenewalQuote';
  const renewalOf = async (user) =>
    (
      await first(
        `SELECT Id FROM Opportunity WHERE RecordType.Name = 'Renewal' AND OwnerId = '${org().users[user].id}'`,
      )
    ).Id;

  test('is described from its source, to those with access to the class', async () => {
    const { body } = await rep.send('GET', `/actions/${QUOTE}`);
    const brief = ({ name, type, required }) => [name, type, required];
    expect(body.inputs.map(brief)).toEqual([
      ['opportunityId', 'ID', true],
      ['note', 'STRING', false],
      ['callId', 'STRING', false],
    ]);
    expect(body.outputs.map(({ name }) => name)).toEqual(['success', 'message', 'data']);
    expect((await support.send('GET', '/actions/custom/apex')).body.actions).toMatchObject([
      { name: 'RegisterMachines' },
    ]);
    expect((await support.send('GET', `/actions/${QUOTE}`)).status).toBe(404);
    expect((await invoke(support, QUOTE, {})).status).toBe(403);
    const [row] = await rep.rows("SELECT Body, ApiVersion FROM ApexClass WHERE Name = 'SendRenewalQuote'");
    expect(row).toMatchObject({ ApiVersion: 67, Body: expect.stringContaining('with sharing') });
  });

  test('sends once for one call id', async () => {
    const input = { opportunityId: await renewalOf('rep'), callId: "call'1" };
    const [sent, repeat] = [await invoke(rep, QUOTE, input), await invoke(rep, QUOTE, input)].map(
      ({ body }) => body[0].outputValues,
    );
    expect(sent.success).toBe(true);
    expect(repeat).toMatchObject({ success: true, data: sent.data, message: expect.stringContaining('already') });
    expect([org().outbox().length, org().ledger().length]).toEqual([1, 1]);
  });

  test('runs as the user', async () => {
    const { status, body } = await invoke(rep, QUOTE, { opportunityId: await renewalOf('admin') });
    expect([status, body[0].outputValues.success, org().outbox()]).toEqual([200, false, []]);
  });

  test.each([
    [{}, 'REQUIRED_FIELD_MISSING'],
    [{ opportunityId: 7 }, 'INVALID_ARGUMENT_TYPE'],
    [{ colour: 'red' }, 'INVALID_INPUT'],
  ])('one bad input, %j, fails the whole request', async (bad, code) => {
    const reply = await invoke(rep, QUOTE, { opportunityId: await renewalOf('rep') }, bad);
    expect([...errorOf(reply), reply.body.length, org().ledger()]).toEqual([400, code, 2, []]);
  });

  test('takes an attachment as JSON, and reports what its stand-in throws', async () => {
    const register = async (fileData) =>
      invoke(support, 'custom/apex/RegisterMachines', { accountId: (await maeve()).AccountId, fileData });
    const file = JSON.stringify({
      tables: [{ headers: ['serial number'], rows: [{ cells: ['esp-1'] }, { cells: ['ESP-1 '] }] }],
    });
    expect((await register(file)).body[0].outputValues.data).toBe('{"registered":["ESP-1"]}');
    expect((await register('{')).body[0].errors[0].message).toMatch(/^An Apex error occurred: /);
  });
});

describe('Flows', () => {
  test('a read-only one writes nothing', async () => {
    const { AccountId } = await maeve();
    const open = await admin.rows(`SELECT Id FROM Case WHERE AccountId = '${AccountId}' AND IsClosed = false`);
    const { body } = await invoke(rep, 'custom/flow/Account_Summary', { accountId: AccountId });
    expect(body[0].outputValues).toMatchObject({
      accountName: "O'Brien's Bakehouse",
      openCases: open.length,
      Flow__InterviewStatus: 'Finished',
    });
    expect(org().ledger()).toEqual([]);
  });

  test('a system-mode one says so, and does what its user cannot', async () => {
    const [flow] = await rep.rows("SELECT DurableId FROM FlowDefinitionView WHERE ApiName = 'Escalate_Case'");
    const versions = await rep.rows(
      `SELECT RunInMode FROM FlowVersionView WHERE FlowDefinitionViewId = '${flow.DurableId}'`,
    );
    expect(versions).toMatchObject([{ RunInMode: 'SystemModeWithoutSharing' }]);

    const { Id, OwnerId } = await first("SELECT Id, OwnerId FROM Case WHERE Status = 'Working' AND Origin = 'Web'");
    expect((await rep.send('PATCH', `/sobjects/Case/${Id}`, { Status: 'Escalated' })).status).toBe(400);
    await invoke(rep, 'custom/flow/Escalate_Case', { caseId: Id });
    expect(await rep.get('Case', Id)).toMatchObject({
      Status: 'Escalated',
      OwnerId,
      LastModifiedById: org().users.rep.id,
    });
    expect((await invoke(viewer, 'custom/flow/Escalate_Case', { caseId: Id })).status).toBe(403);
  });
});

test('a prompt template is resolved with the record that it is given', async () => {
  const { Id, Subject, Account } = await first('SELECT Id, Subject, Account.Name FROM Case');
  const { body } = await invoke(support, 'custom/generatePromptResponse/Summarize_Case', { 'Input:Case': { id: Id } });
  expect(body[0].outputValues.promptResponse).toContain(`Customer: ${Account.Name}\nSubject: ${Subject}`);
});
