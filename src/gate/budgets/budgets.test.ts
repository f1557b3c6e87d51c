import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useChat } from '../../../test/support/chat.ts';
import { useHarness } from '../../../test/support/harness.ts';
import { importer } from '../../../test/support/imports.ts';
import { DAY, MINUTE } from '../../core/clock.ts';

const h = useHarness({
  definitions: `
tool: load
kind: file-mapping
description: Create accounts from an attached list. Does not update any.
object: Account
operation: insert
columns: { Name: Name }`,
});

let agents = 0;

/** A new agent, so that nothing has been spent. */
async function agentWith(budgets, agent = `agent${agents++}`) {
  const tools = ['query_records', 'create_records', 'send_email', 'load'];
  await h.apply(JSON.stringify({ agent, tools, audience: 'everyone', budgets }));
  return agent;
}

const read = (user, rows) => user.call('query_records', { soql: `SELECT Id FROM Account LIMIT ${rows}` });
let made = 0;
const accounts = (count) => ({
  object: 'Account',
  records: Array.from({ length: count }, () => ({ Name: `Budgeted ${made++}` })),
});
const written = async () => (await h.query("SELECT Id FROM Account WHERE Name LIKE 'Budgeted%'")).length;
const overruns = (agent) =>
  h.store.db.selectFrom('audit').selectAll().where('type', '=', 'budget.exceeded').where('agent', '=', agent).execute();

test('a refusal says when the budget resets, is audited once a day, and touches no other user or agent', async () => {
  const agent = await agentWith({ rowsReadPerDay: 5 });
  const user = h.as('admin', { agent });
  expect((await read(user, 5)).status).toBe('succeeded');
  const [refused] = await Promise.all([read(user, 1), read(user, 2)]);
  const midnight = new Date(h.clock() + DAY).toISOString().slice(0, 10);
  expect(refused).toMatchObject({ status: 'refused', error: { code: 'budget_exceeded' } });
  expect(refused.text).toContain(`resets at ${midnight}T00:00:00Z`);
  expect(refused.text).not.toContain('001');
  expect(await overruns(agent)).toHaveLength(1);
  expect((await read(h.as('rep', { agent }), 5)).status).toBe('succeeded');
  expect((await read(h.as('admin', { agent: await agentWith({ rowsReadPerDay: 5 }) }), 5)).status).toBe('succeeded');

  h.advance(DAY);
  expect([(await read(user, 5)).status, (await read(user, 1)).status]).toEqual(['succeeded', 'refused']);
  expect(await overruns(agent)).toHaveLength(2);
});

test('however reads and approvals race, no more goes through than the budget, and nothing that fits is refused', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(fc.nat(14), sizes, async (limit, asked) => {
    const agent = await agentWith({ rowsReadPerDay: limit, recordsWrittenPerDay: limit });
    const user = h.as('admin', { agent });
    const before = await written();
    const [reads, writes] = await Promise.all([
      Promise.all(asked.map((rows) => read(user, rows))),
      Promise.all(asked.map((rows) => user.act('create_records', accounts(rows)))),
    ]);
    const spent = (calls) => asked.reduce((sum, size, at) => sum + (calls[at].status === 'succeeded' ? size : 0), 0);
    for (const calls of [reads, writes]) {
      expect(spent(calls)).toBeLessThanOrEqual(limit);
      for (const [at, { status, error }] of calls.entries()) {
        if (status !== 'succeeded')
          expect([error.code, asked[at] > limit - spent(calls)]).toEqual(['budget_exceeded', true]);
      }
    }
    expect((await written()) - before).toBe(spent(writes));
  });
  await fc.assert(property, { numRuns: 12 });
});

test('a write is refused when it is proposed if it cannot fit, and counted when it is sent', async () => {
  const agent = await agentWith({ recordsWrittenPerDay: 3 });
  const user = h.as('admin', { agent });
  const [first, second] = [
    await user.call('create_records', accounts(2)),
    await user.call('create_records', accounts(2)),
  ];
  expect((await user.approve(first)).status).toBe('succeeded');
  expect(await user.approve(second)).toMatchObject({ status: 'cancelled', error: { code: 'budget_exceeded' } });
  expect(await overruns(agent)).toHaveLength(1);
  expect((await user.call('create_records', accounts(2))).status).toBe('refused');
  expect(await written()).toBe(2);
});

test('rows that failed are given back, and an unknown outcome only once it is settled as failed', async () => {
  const user = h.as('admin', { agent: await agentWith({ recordsWrittenPerDay: 2 }) });
  const invalid = { object: 'Account', records: [{ Name: 'In debt', AnnualRevenue: -1 }] };
  expect((await user.act('create_records', invalid)).status).toBe('failed');
  h.org.fault({ kind: '503-after-commit' });
  const unknown = await user.act('create_records', accounts(2));
  expect(unknown.status).toBe('unknown');
  expect((await user.call('create_records', accounts(1))).status).toBe('refused');
  await h.gate.settle(user.id, unknown.id, 'failed');
  expect((await user.act('create_records', accounts(2))).status).toBe('succeeded');
});

test('each recipient is a send, and a tool can have a budget of its own', async () => {
  const user = h.as('admin', { agent: await agentWith({ sendsPerDay: 2, callsPerDay: { query_records: 1 } }) });
  const people = await h.query('SELECT Id FROM Contact WHERE Email != null AND HasOptedOutOfEmail = false LIMIT 3');
  const email = (to) => user.act('send_email', { recipient_ids: to.map(({ Id }) => Id), subject: 'Hi', body: 'Hello' });
  expect((await email(people)).error.message).toContain('sendsPerDay');
  expect((await email(people.slice(1))).status).toBe('succeeded');
  expect((await email(people.slice(0, 1))).status).toBe('refused');
  expect((await read(user, 1)).status).toBe('succeeded');
  expect((await read(user, 1)).error.message).toContain('callsPerDay.query_records');
  await expect(agentWith({ callsPerDay: { query_record: 1 } })).rejects.toThrow('Did you mean query_records');
});

test('an import answers to no budget', async () => {
  await agentWith({ recordsWrittenPerDay: 0, rowsReadPerDay: 0 }, 'test');
  expect((await importer(h).run('load', 'Name\nOne\nTwo\n')).status).toBe('succeeded');
});

test("calls stop near the end of the org's API allowance, and start again by themselves", async () => {
  const user = h.as('viewer', { agent: await agentWith({}) });
  await read(user, 1);
  h.org.fault({ kind: 'api-usage', percent: 95 });
  await read(user, 1);
  expect((await read(user, 1)).error.code).toBe('org_quota_low');
  const asked = h.org.requests().length;
  expect((await read(user, 1)).error.code).toBe('org_quota_low');
  expect(h.org.requests()).toHaveLength(asked);
  h.org.fault({ kind: 'api-usage', percent: 50 });
  h.advance(MINUTE);
  expect((await read(user, 1)).status).toBe('succeeded');
});

describe('model spend', () => {
  const rig = useChat('agent: test\naudience: everyone\nbudgets: { modelDollarsPerDay: 1 }');

  test('stops the next request once it is used up', async () => {
    rig.model.otherwise(() => ({ text: 'Hello.', usage: { input: 600_000, output: 0 } }));
    const chat = rig.open({ env: { REINS_MODEL_PRICE: '1,1' } });
    const ends = [(await chat.say('1')).end, (await chat.say('2')).end, (await chat.say('3')).end];
    expect(ends.map(({ type }) => type)).toEqual(['done', 'done', 'error']);
    expect(ends[2].error.message).toContain('1.2 of 1 in the budget modelDollarsPerDay');
    expect(rig.model.requests).toHaveLength(2);
  });

  test('refuses a model whose price is not known', async () => {
    await expect(rig.open({ provider: 'compatible' }).say('Hello')).rejects.toThrow("model's price");
  });
});
