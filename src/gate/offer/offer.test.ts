import { expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';

const template = (name, more = '', query = 'SELECT Name FROM Account LIMIT 1') =>
  `{ tool: ${name}, kind: soql-template, description: Look up the ${name.replace('_', ' ')} list., query: "${query}", ${more} }`;

const h = useHarness({
  definitions: [
    template('first_standard'),
    template('second_standard'),
    template('third_standard'),
    template('always_there', 'tier: core'),
    template('warranty_claims', 'tier: on-demand'),
    template('chat_only', 'scope: { channels: [chat] }'),
    template('other_agent', 'scope: { agents: [small] }'),
    template('on_case', 'scope: { objects: [Case] }'),
    template('revenue', '', 'SELECT AnnualRevenue FROM Account'),
    template('unassigned'),
    '{ agent: test, prompt: Test., audience: everyone, tools: [first_standard, chat_only, other_agent, on_case, revenue] }',
    '{ agent: closed, prompt: Test., tools: [first_standard] }',
    `{ agent: small, prompt: Test., audience: everyone, maxTools: 5,
       tools: [first_standard, second_standard, third_standard, always_there, warranty_claims, create_records] }`,
  ].join('\n---\n'),
});

const names = (tools) => tools.map(({ name }) => name);

test('what is withheld from the offer is refused when named, for the same reason', async () => {
  const viewer = h.as('viewer');
  const offer = await viewer.offer();
  expect(names(offer.tools)).toEqual(['first_standard']);
  expect(offer.withheld.map(({ tool }) => tool)).toEqual(['chat_only', 'other_agent', 'on_case', 'revenue']);
  for (const { tool, reason } of offer.withheld) {
    expect((await viewer.call(tool)).error).toEqual(reason);
    expect((await viewer.call('call_tool', { name: tool })).error).toEqual(reason);
  }
  expect((await viewer.call('unassigned')).error.code).toBe('tool_not_assigned');
});

test('a scope opens for its channel and context object', async () => {
  const [{ Id }] = await h.query('SELECT Id FROM Case LIMIT 1');
  const offer = await h.as('admin').offer({ channel: 'chat', recordId: Id.slice(0, 15) });
  expect(names(offer.tools)).toEqual(['first_standard', 'chat_only', 'on_case', 'revenue']);
  expect(offer.record).toEqual({ id: Id, object: 'Case' });
});

test('a context record must be one that the user can read', async () => {
  const [{ Id }] = await h.query(`SELECT Id FROM Opportunity WHERE OwnerId != '${h.org.users.rep.id}' LIMIT 1`);
  expect((await h.as('rep').call('first_standard', {}, { recordId: Id })).error.code).toBe('record_not_found');
});

test('an agent without an audience serves only admins', async () => {
  expect((await h.as('rep', { agent: 'closed' }).call('first_standard')).error.code).toBe('not_in_audience');
  expect((await h.as('admin', { agent: 'closed' }).call('first_standard')).status).toBe('succeeded');
  expect(names(await h.gate.agents(h.org.users.rep.id)).sort()).toEqual(['small', 'test']);
});

test('maxTools bounds the offer, and the rest is reached through the system tools', async () => {
  const admin = h.as('admin', { agent: 'small', channel: 'mcp' });
  const offer = await admin.offer();
  expect(names(offer.tools)).toEqual(['always_there', 'first_standard', 'find_tools', 'call_tool', 'check_call']);
  const found = JSON.parse((await admin.call('find_tools', { query: 'warranty' })).text.split('\n')[0]);
  expect(await admin.call('call_tool', { name: found.name })).toMatchObject({
    status: 'succeeded',
    tool: 'warranty_claims',
  });

  const records = [{ LastName: 'Held' }];
  const held = await admin.call('call_tool', { name: 'create_records', arguments: { object: 'Contact', records } });
  expect((await admin.call('check_call', { id: held.id })).status).toBe('pending');
  expect((await h.as('rep', { agent: 'small' }).call('check_call', { id: held.id })).error.code).toBe('call_not_found');
  await admin.approve(held);
  expect((await admin.call('check_call', { id: held.id })).text).toContain('created Contact');
});
