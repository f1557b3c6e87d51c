import { describe, expect, it } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { inEnglish } from '../../core/phrase.ts';

const tool = (name, keys) => `{ tool: ${name}, description: A test tool., ${keys} }`;
const QUOTE = 'kind: apex-class, class: SendRenewalQuote';
const TOOLS = {
  send_quote: `${QUOTE}, effects: [write, send], idempotencyKey: [opportunityId],
    inputs: { opportunityId: { object: Opportunity }, note: { max: 40 }, callId: { value: ":call.id" } },
    card: "Quote {{opportunityId.Amount}} to {{ opportunityId.account.name }} for {{opportunityId}}."`,
  quote_this: `${QUOTE}, inputs: { opportunityId: { object: Opportunity, value: ":record.id" },
    note: { value: Thank you }, callId: { hidden: true } }`,
  escalate: 'kind: flow, flow: Escalate_Case, effects: [write]',
  summary: 'kind: flow, flow: Account_Summary, category: read, effects: []',
  sum_up: 'kind: prompt-template, template: Summarize_Case',
  not_deployed: 'kind: apex-class, class: SendRenewalQuotes',
};

const h = useHarness({
  definitions: [
    ...Object.entries(TOOLS).map(([name, keys]) => tool(name, keys)),
    `{ agent: test, audience: everyone, tools: [${Object.keys(TOOLS)}] }`,
  ].join('\n---\n'),
});

const idOf = async (from) => (await h.query(`SELECT Id FROM ${from} LIMIT 1`))[0].Id;
const renewal = () => idOf("Opportunity WHERE Name = 'Café Aurora: Care Plan renewal'");
const offered = async (name, user = 'rep') => (await h.as(user).offer()).tools.find((each) => each.name === name);
const detailsOf = ({ card }) => card.details.map(({ label, value }) => `${inEnglish(label)}: ${value}`);

describe('an Apex tool', () => {
  it("takes its schema from the action's describe, less what the admin bound", async () => {
    const { inputSchema, reach, category } = await offered('send_quote');
    expect(inputSchema).toEqual({
      type: 'object',
      properties: {
        opportunityId: { type: 'string', description: 'The id of an open renewal.' },
        note: { type: 'string', maxLength: 40, description: expect.any(String) },
      },
      required: ['opportunityId'],
      additionalProperties: false,
    });
    expect([category, reach]).toEqual([
      'action',
      { objects: [], effects: ['write', 'send'], opaque: true, systemMode: 'no' },
    ]);
  });

  it("shows the admin's text and the records by name, passes the call's id and returns message and data", async () => {
    const opportunityId = await renewal();
    const call = await h.as('rep').act('send_quote', { opportunityId, note: 'See you soon' });
    expect(detailsOf(call)).toEqual([
      'Summary: Quote 4680 to Café Aurora for Café Aurora: Care Plan renewal.',
      `Opportunity: Opportunity Café Aurora: Care Plan renewal (${opportunityId})`,
      'Note: See you soon',
    ]);
    expect(call.status).toBe('succeeded');
    expect(call.text).toContain('Sent the quote to ines.magalhaes@aurora.example.');
    expect(call.text).toContain(await idOf(`Quote WHERE Call_Id__c = '${call.id}'`));
  });

  it('finds a repeat by its idempotency key alone', async () => {
    const opportunityId = await renewal();
    const held = await h.as('rep').call('send_quote', { opportunityId, note: 'One' });
    const again = () => h.as('rep').call('send_quote', { opportunityId: opportunityId.slice(0, 15), note: 'Two' });
    expect((await again()).id).toBe(held.id);
    await h.as('rep').approve(held);
    expect((await again()).card.repeatOf.id).toBe(held.id);
  });

  it("goes stale when a field in the admin's text changes", async () => {
    const held = await h.as('rep').call('send_quote', { opportunityId: await renewal() });
    await h.write('PATCH', `/sobjects/Account/${await idOf("Account WHERE Name = 'Café Aurora'")}`, { Name: 'Sold' });
    expect((await h.as('rep').approve(held)).status).toBe('stale');
  });

  it('fails with the message of a class that says it did nothing', async () => {
    const opportunityId = await idOf(`Opportunity WHERE IsClosed = true AND OwnerId = '${h.org.users.rep.id}'`);
    const { status, error } = await h.as('rep').act('send_quote', { opportunityId });
    expect([status, error.layer]).toEqual(['failed', 'tool']);
    expect(error.message).toContain('is not an open renewal');
  });

  it('is not aimed at a record that the user cannot see, or of another object', async () => {
    const code = async (opportunityId) => (await h.as('rep').call('send_quote', { opportunityId })).error.code;
    expect(await code(await idOf(`Opportunity WHERE OwnerId != '${h.org.users.rep.id}'`))).toBe('record_not_found');
    expect(await code(await idOf('Account'))).toBe('wrong_object');
  });

  it('binds the context record, sends a fixed input, and counts undeclared effects as all', async () => {
    expect((await h.as('rep', { recordId: await idOf('Account') }).call('quote_this')).error.code).toBe('out_of_scope');
    const call = await h.as('rep', { recordId: await renewal() }).act('quote_this');
    expect(call.card.effects).toEqual(['write', 'delete', 'send', 'charge']);
    expect(h.org.outbox()[0].body).toMatch(/Thank you$/);
  });

  it('is saved but withheld while its class is not in the org, or not open to the user', async () => {
    const reasons = async (user) =>
      new Map((await h.as(user).offer()).withheld.map((each) => [each.tool, each.reason]));
    expect((await reasons('admin')).get('not_deployed')).toMatchObject({
      code: 'action_not_found',
      next: 'Did you mean SendRenewalQuote?',
    });
    expect((await reasons('support')).get('send_quote').layer).toBe('salesforce');
  });

  it.each([
    ['inputs: { notes: {} }', 'Did you mean note'],
    ['inputs: { opportunityId: { hidden: true } }', 'cannot be hidden'],
    ['inputs: { opportunityId: { value: ":call.id" } }', 'cannot hold'],
    ['inputs: { callId: { value: ":call.id" } }, idempotencyKey: [callId]', 'differs on every call'],
    ['idempotencyKey: [opportunity]', 'Did you mean opportunityId'],
    ['card: "{{opportunityId.Name}}"', 'object is not known'],
    ['card: "{{opportunityId.Amont}}", inputs: { opportunityId: { object: Opportunity } }', 'Did you mean Amount'],
  ])('is refused when defined with %s', async (keys, words) => {
    const error = await h.apply(tool('bad', `${QUOTE}, ${keys}`)).catch((thrown) => thrown);
    expect(`${error.message} ${error.problem?.next}`).toContain(words);
  });
});

describe('a Flow tool', () => {
  it('says that it runs in system mode, and names a record given as text', async () => {
    expect((await offered('escalate')).reach.systemMode).toBe('yes');
    const caseId = await idOf("Case WHERE Subject = 'Display shows error E4'");
    const call = await h.as('rep').act('escalate', { caseId });
    expect(call.card.notes.slice(0, 1).map(inEnglish)).toEqual([expect.stringContaining('runs in system mode')]);
    expect(detailsOf(call)[0]).toContain('Display shows error E4');
    expect(await idOf(`Case WHERE Id = '${caseId}' AND Status = 'Escalated'`)).toBe(caseId);
  });

  it('leaves alone a word that only looks like an id', async () => {
    expect(detailsOf(await h.as('rep').call('escalate', { caseId: 'Congratulations' }))).toEqual([
      'caseId: Congratulations',
    ]);
  });

  it('answers at once when it is declared a read', async () => {
    expect((await offered('summary')).reach.systemMode).toBe('no');
    const call = await h.as('rep').call('summary', { accountId: await idOf("Account WHERE Name = 'Café Aurora'") });
    expect(call.status).toBe('succeeded');
    expect(JSON.parse(call.text.split('\n').at(-1))).toMatchObject({ accountName: 'Café Aurora', serviceTier: 'Gold' });
  });

  it('as a read, looks its record up once', async () => {
    const accountId = await idOf('Account');
    const { status, orgRequests } = await h.as('admin').call('summary', { accountId });
    expect(status).toBe('succeeded');
    expect(orgRequests.filter(({ path }) => path.includes(accountId))).toHaveLength(1);
  });
});

describe('a prompt template tool', () => {
  it('is a read that takes a record by its id, under a name that models accept', async () => {
    const { category, inputSchema } = await offered('sum_up');
    expect([category, inputSchema.properties]).toEqual(['read', { Case: { type: 'string', description: 'Case id' } }]);
    const call = await h
      .as('rep')
      .call('sum_up', { Case: await idOf("Case WHERE Subject = 'Display shows error E4'") });
    expect(call.text).toContain('Subject: Display shows error E4');
  });
});

it.each(['send_quote', 'escalate'])('draws a sample card for %s', async (name) => {
  expect((await h.gate.preview({ ...h.as('rep').session, tool: name })).details).not.toEqual([]);
});
