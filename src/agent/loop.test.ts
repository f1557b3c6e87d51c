import { beforeAll, describe, expect, test, vi } from 'vitest';
import { finish, useChat } from '../../test/support/chat.ts';
import { HOUR, SECOND } from '../core/clock.ts';
import { Gate } from '../gate/gate.ts';
import { saveAttachment } from '../store/attachments.ts';

const rig = useChat();
const { harness } = rig;
const find = (status = 'New', id = undefined) => ({ name: 'find_cases', args: { status }, id });
const setAmount = (id, Amount) => ({ name: 'set_amount', args: { id, Amount } });
const amountOf = async (id) => (await harness.query(`SELECT Amount FROM Opportunity WHERE Id = '${id}'`))[0].Amount;
const lastRequest = () => rig.model.requests.at(-1);
let deals: string[];
let admin: ReturnType<typeof harness.as>;

beforeAll(async () => {
  admin = harness.as('admin');
  const plain = 'IsClosed = false AND Id NOT IN (SELECT OpportunityId FROM OpportunityLineItem)';
  deals = (await harness.query(`SELECT Id FROM Opportunity WHERE ${plain} LIMIT 2`)).map(({ Id }) => Id);
});

describe('a step', () => {
  test('runs its reads at once, and answers each by id', async () => {
    const { chat, userId } = rig.open();
    await admin.call('find_cases', { status: 'New' });
    rig.model.script(() => {
      harness.org.fault({ kind: 'stall', on: 'read' });
      return { calls: [find('New', 'a'), find('Closed', 'b')] };
    }, 'Done.');
    const answered = [];
    for await (const event of await chat.send({ userId, agent: 'test', text: 'Go' })) {
      // The first read stalls until the second has been answered.
      if (event.type === 'call' && answered.push(event) === 1) harness.org.reset();
    }
    expect(answered).toMatchObject([
      { id: 'b', call: { args: { status: 'Closed' }, status: 'succeeded' } },
      { id: 'a', call: { args: { status: 'New' }, status: 'succeeded' } },
    ]);
    expect(lastRequest().results).toEqual(answered.toReversed().map(({ id, call }) => ({ id, text: call.text })));
  });

  test('goes on after a permission error and an unknown tool', async () => {
    rig.model.script({ calls: [setAmount(deals[0], 5), { name: 'drop_all' }] }, 'You may not.');
    const turn = await rig.open({ user: 'viewer' }).say('Go');
    expect(turn.calls.map(({ status }) => status)).toEqual(['refused', 'refused']);
    expect(lastRequest().results[1].text).toContain('tool_not_assigned');
    expect(turn).toMatchObject({ text: 'You may not.', end: { type: 'done' } });
  });

  test('is the last after maxToolIterations, even for a model that keeps calling', async () => {
    const { say } = rig.open();
    rig.model.otherwise(() => ({ calls: [find()] }));
    const turn = await say('Go');
    expect(turn.calls).toHaveLength(3);
    expect(rig.model.requests).toHaveLength(4);
    expect(lastRequest().body.tool_choice).toEqual({ type: 'none' });
    expect(lastRequest().userTexts.at(-1)).toContain('what you could not finish');
    expect(turn.notices).toMatchObject([{ code: 'iteration_limit', text: expect.stringContaining('find_cases') }]);
    expect((await say('Go on', { conversationId: turn.id })).calls).toHaveLength(3);
  });
});

describe('approval', () => {
  test('holds the actions of a step together, and waits for all of them without asking the model', async () => {
    rig.model.script({ calls: [setAmount(deals[0], 100), find(), setAmount(deals[1], 200)] }, 'Both set.');
    const { id, end } = await rig.open().say('Go');
    expect(end).toMatchObject({ type: 'paused', waiting: [{ args: { Amount: 100 } }, { args: { Amount: 200 } }] });
    expect(harness.org.ledger()).toEqual([]);

    const first = await admin.approve(end.waiting[0]);
    expect((await rig.open().resume(id)).end).toMatchObject({ type: 'paused', waiting: [{ id: end.waiting[1].id }] });
    expect(rig.model.requests).toHaveLength(1);

    const second = await admin.approve(end.waiting[1]);
    expect((await rig.open().resume(id)).text).toBe('Both set.');
    expect(lastRequest().results).toMatchObject([{ text: first.text }, {}, { text: second.text }]);
    expect((await rig.open().resume(id)).events).toEqual([{ type: 'done', waiting: [] }]);
    expect(harness.org.ledger()).toHaveLength(2);
  });

  test('runs only what was approved, whatever the model asks for afterwards', async () => {
    rig.model.script({ calls: [{ ...setAmount(deals[0], 100), id: 'x' }] });
    rig.model.script({ calls: [{ ...setAmount(deals[0], 900), id: 'x' }] });
    const { id, end } = await rig.open().say('Go');
    await admin.approve(end.waiting[0]);
    const again = await rig.open().resume(id);
    expect(again.end).toMatchObject({ type: 'paused', waiting: [{ args: { Amount: 900 }, status: 'pending' }] });
    expect(await amountOf(deals[0])).toBe(100);
    expect(harness.org.ledger()).toHaveLength(1);
  });

  test('sends nothing for a denied delete, and tells the model why', async () => {
    const [lead] = await harness.query('SELECT Id FROM Lead LIMIT 1');
    rig.model.script({ calls: [{ name: 'delete_lead', args: { id: lead.Id } }] }, 'Kept.');
    const { id, end } = await rig.open().say('Go');
    await admin.deny(end.waiting[0], 'Still a prospect');
    expect((await rig.open().resume(id)).text).toBe('Kept.');
    expect(lastRequest().results[0].text).toMatch(/denied[\s\S]*Still a prospect/);
    expect(harness.org.ledger()).toEqual([]);
  });

  test.each([
    [90 * SECOND, 'succeeded', 1],
    [25 * HOUR, 'expired', 0],
  ])('an answer after %i ms ends as %s', async (wait, status, writes) => {
    rig.model.script({ calls: [setAmount(deals[0], 100)] }, 'Noted.');
    const { id, end } = await rig.open().say('Go');
    harness.advance(wait);
    await admin.approve(end.waiting[0]);
    expect(await rig.open().resume(id)).toMatchObject({ calls: [{ status }], text: 'Noted.' });
    expect(harness.org.ledger()).toHaveLength(writes);
  });

  test('lets the user talk on while a call waits, and tells the model its outcome once', async () => {
    const { say, rebuilt } = rig.open();
    rig.model.script({ calls: [setAmount(deals[0], 100)] }, 'Not yet.', 'Yes.', 'Bye.');
    const { id: conversationId, end } = await say('Go');
    const aside = await say('Is it set?', { conversationId });
    expect(aside.end).toMatchObject({ type: 'done', waiting: [{ id: end.waiting[0].id }] });
    expect(lastRequest().results[0].text).toContain('Nothing has been changed');

    await admin.approve(end.waiting[0]);
    await say('And now?', { conversationId });
    await say('Thanks', { conversationId });
    const news = expect.stringMatching(/set_amount .* succeeded/);
    expect(lastRequest().userTexts).toEqual(['Go', 'Is it set?', news, 'And now?', 'Thanks']);
    expect((await rebuilt(conversationId)).map(({ body }) => body)).toEqual(rig.model.requests.map(({ raw }) => raw));
  });

  test('follows a stale card to the fresh one that the user asked for', async () => {
    const { say, resume, userId } = rig.open();
    rig.model.script({ calls: [setAmount(deals[0], 100)] }, 'Set.');
    const { id, end } = await say('Go');
    await harness.write('PATCH', `/sobjects/Opportunity/${deals[0]}`, { Amount: 7 });
    expect((await admin.approve(end.waiting[0])).status).toBe('stale');
    const fresh = await harness.gate.renew(userId, end.waiting[0].id);
    expect((await resume(id)).end).toMatchObject({ type: 'paused', waiting: [{ id: fresh.id }] });
    await admin.approve(fresh);
    await resume(id);
    expect(lastRequest().userTexts.at(-1)).toMatch(/set_amount .* succeeded/);
  });

  test('tells the model of an unknown outcome at once, and of its settling later', async () => {
    const { say, resume, userId } = rig.open();
    rig.model.script({ calls: [setAmount(deals[0], 100)] }, 'Unsure.', 'Sure.');
    const { id, end } = await say('Go');
    harness.org.fault({ kind: 'drop-after-commit' });
    await admin.approve(end.waiting[0]);
    expect(await resume(id)).toMatchObject({ calls: [{ status: 'unknown' }], text: 'Unsure.' });
    await harness.gate.settle(userId, end.waiting[0].id, 'succeeded');
    expect(await resume(id)).toMatchObject({ calls: [{ status: 'succeeded' }], text: 'Sure.' });
  });
});

describe('a turn under way', () => {
  async function stalled(more = {}) {
    const opened = rig.open();
    rig.model.script({ text: 'Well', fault: 'stall' });
    const turn = await opened.chat.send({ userId: opened.userId, agent: 'test', text: 'Go', ...more });
    await vi.waitFor(() => expect(rig.model.requests).toHaveLength(1), { interval: 5, timeout: 20_000 });
    return { ...opened, turn };
  }

  test('is aborted by a stop from elsewhere, and none starts until the stop is lifted', async () => {
    const { turn, say, resume } = await stalled();
    const elsewhere = new Gate({ store: harness.store, connections: harness.connections });
    const stop = { scope: 'agent', target: 'test', by: 'operator' };
    await elsewhere.stop(stop);
    expect((await finish(turn)).end.error.code).toBe('stopped');
    await expect(say('Hello?')).rejects.toMatchObject({ problem: { code: 'stopped' } });
    await elsewhere.resume(stop);
    rig.model.script('Here.');
    expect((await resume(turn.conversationId)).text).toBe('Here.');
  });

  test('can be cancelled, and keeps others out until then', async () => {
    const cancelling = new AbortController();
    const { turn } = await stalled({ signal: cancelling.signal });
    const second = rig.open().say('Me too', { conversationId: turn.conversationId });
    await expect(second).rejects.toMatchObject({ problem: { code: 'conversation_busy' } });
    cancelling.abort();
    expect((await finish(turn)).end.error.code).toBe('turn_cancelled');
  });

  test('outlives a reader that leaves', async () => {
    const { chat, userId } = rig.open();
    rig.model.script({ text: 'Looking.', calls: [find()] }, 'Found.');
    const turn = await chat.send({ userId, agent: 'test', text: 'Go' });
    for await (const _ of turn) break;
    const read = () => chat.history.transcript(userId, turn.conversationId);
    await vi.waitFor(async () => expect((await read()).conversation.status).toBe('idle'), { timeout: 20_000 });
    expect((await read()).items.map(({ type }) => type)).toEqual(['user', 'assistant', 'call', 'assistant']);
  });

  test('is taken over when its lease runs out, with no call repeated, and can then store nothing', async () => {
    const { chat, userId } = rig.open();
    let wake: ((reply: object) => void) | undefined;
    rig.model.script({ calls: [find()] }, () => new Promise((resolve) => (wake = resolve)), 'Recovered.');
    const frozen = await chat.send({ userId, agent: 'test', text: 'Go' });
    const { conversationId } = frozen;
    await vi.waitFor(() => expect(wake).toBeDefined(), { interval: 5, timeout: 20_000 });
    harness.advance(31 * SECOND);
    expect((await chat.history.get(userId, conversationId)).status).toBe('interrupted');

    expect((await rig.open().resume(conversationId)).text).toBe('Recovered.');
    expect(rig.model.requests[2].raw).toBe(rig.model.requests[1].raw);
    wake({ calls: [setAmount(deals[0], 1)] });
    expect((await finish(frozen)).end.error.code).toBe('conversation_taken_over');
    expect(await harness.gate.list(userId, { conversationId })).toHaveLength(1);
  });
});

describe('a conversation', () => {
  test('is read by its user and holders of View All Data, and continued by its user alone', async () => {
    const [owner, other, viewer] = ['support', 'rep', 'admin'].map((user) => rig.open({ user }));
    rig.model.script({ calls: [find()] }, 'Hi.');
    const { id } = await owner.say('Hello');
    const { history } = owner.chat;
    for (const read of ['transcript', 'timeline', 'request']) {
      await expect(history[read](other.userId, id, 2)).rejects.toThrow('You have no conversation');
      expect(await history[read](viewer.userId, id, 2)).toEqual(await history[read](owner.userId, id, 2));
    }
    expect(await history.list(owner.userId)).toMatchObject([{ id, title: 'Hello', status: 'idle' }]);
    expect(await history.list(other.userId)).toEqual([]);
    await expect(history.list(other.userId, { everyone: true })).rejects.toThrow('View All Data');
    await expect(other.resume(id)).rejects.toThrow('You have no conversation');
    await expect(viewer.say('Mine now', { conversationId: id })).rejects.toThrow('Only its user');
    await expect(owner.say('Hi', { conversationId: id, agent: 'other' })).rejects.toThrow('with the agent test');
  });

  test("uses its agent's own model, and records the tools that were withheld", async () => {
    await harness.apply('agent: own\nmodel: anthropic:other\naudience: everyone\ntools: [find_cases, delete_lead]');
    const { say, chat, userId } = rig.open({ user: 'viewer' });
    rig.model.script('Hi.');
    const { entries } = await chat.history.timeline(userId, (await say('Hello', { agent: 'own' })).id);
    expect(lastRequest()).toMatchObject({ body: { model: 'other' }, tools: ['find_cases'] });
    expect(entries[1]).toMatchObject({ type: 'setup', withheld: [{ tool: 'delete_lead' }] });
  });

  test("tells the model of a file's headers and not its rows, and only for the file's owner", async () => {
    const { say, userId } = rig.open();
    const csv = Buffer.from('Sobrenome,E-mail\nZanzibar,z@example.com\n');
    const { handle } = await saveAttachment(harness.store, userId, 'list.csv', [csv]);
    rig.model.script('Got it.');
    await say('Import these', { files: [handle] });
    expect(lastRequest().userTexts[0]).toMatch(new RegExp(`${handle}.*list.csv.*Sobrenome`));
    expect(lastRequest().raw).not.toContain('Zanzibar');
    await expect(rig.open({ user: 'rep' }).say('Mine', { files: [handle] })).rejects.toThrow('You have no file');
  });
});
