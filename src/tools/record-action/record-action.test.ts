import { describe, expect, it } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { inEnglish } from '../../core/phrase.ts';

const tool = (name, keys) => `{ tool: ${name}, kind: record-action, description: A test tool., ${keys} }`;
const TOOLS = {
  set_status: `object: Case, operation: update, where: "OwnerId = :user.id AND Status != 'Closed'",
    fields: { status: { enum: [working, Closed] } }`,
  edit_cases: `object: Case, operation: update, maxRecords: 3,
    fields: { Subject: { min: 3, max: 20, pattern: '^[A-Z]' }, Description: {} }`,
  take_case: 'object: Case, operation: update, record: context, fields: { OwnerId: { value: ":user.id" } }',
  add_contact: `object: Contact, operation: create, where: "Email LIKE '%.example'",
    fields: { LastName: {}, Email: {}, AccountId: { value: ":record.id" }, External_Id__c: { value: ":call.id" },
    LeadSource: { value: web } }`,
  drop_lead: `object: Lead, operation: delete, where: "Rating = 'Cold'"`,
  set_revenue: 'object: Account, operation: update, fields: { AnnualRevenue: { min: 0, max: 1000 } }',
};

const h = useHarness({
  definitions: [
    ...Object.entries(TOOLS).map(([name, keys]) => tool(name, keys)),
    `{ agent: test, audience: everyone, tools: [${Object.keys(TOOLS)}] }`,
  ].join('\n---\n'),
});

const idOf = async (from) => (await h.query(`SELECT Id FROM ${from} LIMIT 1`))[0].Id;
const ownCase = () => idOf(`Case WHERE OwnerId = '${h.org.users.support.id}' AND Status = 'New'`);
const schemaOf = async (name, more) => (await h.as('admin').offer(more)).tools.find((t) => t.name === name).inputSchema;

describe('a record action', () => {
  it("derives its schema from the fields, narrowed by the admin's rules", async () => {
    expect(await schemaOf('set_status')).toEqual({
      type: 'object',
      properties: {
        id: { type: 'string', description: 'Case id' },
        Status: { type: 'string', enum: ['Working', 'Closed'] },
      },
      required: ['id', 'Status'],
      additionalProperties: false,
    });
    const { records } = (await schemaOf('edit_cases')).properties;
    expect(records).toMatchObject({ maxItems: 3, items: { required: ['id'] } });
    expect(records.items.properties.Subject).toEqual({
      type: 'string',
      minLength: 3,
      maxLength: 20,
      pattern: '^[A-Z]',
    });
    expect(records.items.properties.Description.type).toEqual(['string', 'null']);
  });

  it('changes a record that satisfies its where, even out of it', async () => {
    const id = await ownCase();
    const call = await h.as('support').act('set_status', { id, Status: 'Closed' });
    expect(call.status).toBe('succeeded');
    expect(call.card.changes[0].fields).toEqual([{ field: 'Status', label: 'Status', old: 'New', new: 'Closed' }]);
    const again = await h.as('support').call('set_status', { id, Status: 'Working' });
    expect(again.error).toMatchObject({ code: 'record_not_allowed', layer: 'policy' });
  });

  it('goes stale when a field of its where changes, and not for other edits', async () => {
    const id = await ownCase();
    const first = await h.as('support').call('set_status', { id, Status: 'Working' });
    await h.write('PATCH', `/sobjects/Case/${id}`, { Subject: 'Edited meanwhile' });
    expect((await h.as('support').approve(first)).status).toBe('succeeded');
    const second = await h.as('support').call('set_status', { id, Status: 'Closed' });
    await h.write('PATCH', `/sobjects/Case/${id}`, { OwnerId: h.org.users.admin.id });
    expect((await h.as('support').approve(second)).status).toBe('stale');
  });

  it('refuses values and fields beyond its definition', async () => {
    const id = await ownCase();
    for (const [name, args] of [
      ['set_status', { id, Status: 'Escalated' }],
      ['set_status', { id, Status: 'Working', Priority: 'High' }],
      ['edit_cases', { records: [{ id, Subject: 'lower' }] }],
      ['edit_cases', { records: [{ id, Subject: null }] }],
      ['edit_cases', { records: [{ id, Subject: 'A     ' }] }],
      ['edit_cases', { records: [{ id }] }],
      ['set_revenue', { id: await idOf('Account'), AnnualRevenue: 1001 }],
    ]) {
      expect(await h.as('admin').call(name, args)).toMatchObject({ status: 'refused', error: { layer: 'input' } });
    }
  });

  it('covers several records with one card', async () => {
    const records = (await h.query('SELECT Id FROM Case LIMIT 3')).map(({ Id }) => ({ id: Id, Description: null }));
    const call = await h.as('support').act('edit_cases', { records });
    expect([call.status, inEnglish(call.card.title)]).toEqual(['succeeded', 'Update 3 Cases']);
  });

  it('changes the context record, and exists only beside one of its object', async () => {
    const recordId = await ownCase();
    expect((await schemaOf('take_case', { recordId })).properties).toEqual({});
    const call = await h.as('admin', { recordId }).act('take_case');
    expect(call.card.changes[0]).toMatchObject({ id: recordId, fields: [{ newName: 'Amara Okafor' }] });
    const elsewhere = await h.as('admin', { recordId: await idOf('Account') }).call('take_case');
    expect(elsewhere.error.code).toBe('out_of_scope');
  });

  it("writes fixed and bound values, and finds a repeat although the call's id differs", async () => {
    const rep = h.as('rep', { recordId: await idOf('Account') });
    const args = { LastName: 'Sá', Email: 'sa@new.example' };
    const held = await rep.call('add_contact', args);
    expect((await rep.call('add_contact', args)).id).toBe(held.id);
    await rep.approve(held);
    expect(h.org.ledger()[0].changes[0].values).toEqual({
      ...args,
      AccountId: rep.session.recordId,
      External_Id__c: held.id,
      LeadSource: 'Web',
    });
    expect((await rep.call('add_contact', { ...args, Email: 'sa@else.test' })).error.code).toBe('record_not_allowed');
  });

  it('deletes only what its where allows', async () => {
    const call = async (rating) =>
      h.as('admin').act('drop_lead', { id: await idOf(`Lead WHERE Rating = '${rating}'`) });
    expect((await call('Warm')).status).toBe('refused');
    expect((await call('Cold')).status).toBe('succeeded');
  });

  it('is withheld from a user who may not write its fields', async () => {
    const { tools, withheld } = await h.as('viewer').offer();
    expect(tools).toEqual([]);
    expect(withheld.map(({ reason }) => reason.layer)).toEqual(Object.keys(TOOLS).map(() => 'salesforce'));
  });

  it.each(['set_status', 'edit_cases', 'drop_lead', 'set_revenue'])('draws a sample card for %s', async (name) => {
    await h.write('PATCH', `/sobjects/Case/${await ownCase()}`, { OwnerId: h.org.users.admin.id });
    expect((await h.gate.preview({ ...h.as('admin').session, tool: name })).changes).toHaveLength(1);
  });

  it.each([
    ['operation: update, fields: { Statsu: {} }', 'Did you mean Status'],
    ['operation: update, fields: { Status: { enum: [Wroking] } }', 'Did you mean Working'],
    ['operation: update, fields: { CaseNumber: {} }', 'calculated'],
    ['operation: update, fields: { Status: {}, status: {} }', 'listed twice'],
    ['operation: update, fields: { Status: { min: 1 } }', 'do not fit'],
    ["operation: update, fields: { Subject: { pattern: '(?=a)' } }", 'pattern of Subject'],
    ['operation: update, fields: { OwnerId: { value: ":user.Id" } }', 'which is unknown'],
    ['operation: update, fields: { AccountId: { value: ":user.id" } }', 'cannot hold'],
    ['operation: update, fields: { Status: { value: New, enum: [New] } }', 'fixed value'],
    ['operation: update', 'fields'],
    ['operation: delete, fields: { Status: {} }', 'writes no fields'],
    ['operation: delete, record: context, maxRecords: 2', 'only one context record'],
    [`operation: create, where: "Origin = 'Web'", fields: { Subject: {} }`, 'Add Origin'],
    ['operation: delete, category: read', 'locked'],
  ])('is refused when defined with %s', async (keys, words) => {
    const error = await h.apply(tool('bad', `object: Case, ${keys}`)).catch((thrown) => thrown);
    expect(`${error.message} ${error.problem?.next}`).toContain(words);
  });
});
