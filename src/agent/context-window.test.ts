import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useChat } from '../../test/support/chat.ts';
import { fitWindow, sizeOf } from './context-window.ts';

const rig = useChat();
const small = { env: { REINS_MODEL_CONTEXT: '4000' } };
const filler = (label) => `${label} ${'word '.repeat(200)}`;

test('drops the oldest exchanges, says so to both sides, and stores each word once', async () => {
  const { say, rebuilt } = rig.open(small);
  rig.model.otherwise(() => 'Noted.');
  const turns = [await say(filler('#0'))];
  const conversationId = turns[0].id;
  for (let turn = 1; turn < 16; turn++) turns.push(await say(filler(`#${turn}`), { conversationId }));

  const { requests } = rig.model;
  expect(Math.max(...requests.map(({ raw }) => raw.length))).toBeLessThan(4000 * 2.5);
  const [note, oldest, ...rest] = requests.at(-1).userTexts;
  const dropped = 15 - rest.length;
  expect(note).toContain(`first ${dropped} exchange`);
  expect(oldest).toContain(`#${dropped} `);
  const notices = turns.flatMap((turn) => turn.notices);
  expect(notices.at(-1).text).toContain(`first ${dropped} message`);
  expect(notices.length).toBeLessThan(5);

  expect((await rebuilt(conversationId)).map(({ body }) => body)).toEqual(requests.map(({ raw }) => raw));
  const rows = await rig.harness.store.db.selectFrom('conversation_entries').selectAll().execute();
  const stored = rows.map(({ body }) => body).join();
  expect(stored.split('word ')).toHaveLength(16 * 200 + 1);
  expect(stored.split('You help the team.')).toHaveLength(2);
});

test('cuts a result that is too long at a line, and says so', async () => {
  const soql = 'SELECT Id, Name, Email, Title, Account.Name FROM Contact';
  rig.model.script({ calls: [{ name: 'query_records', args: { soql } }] }, 'Some of them.');
  const turn = await rig.open({ env: { REINS_MODEL_CONTEXT: '2500' } }).say('Go');
  const [kept, note] = rig.model.requests[1].results[0].text.split('[Reins]');
  expect(kept.endsWith('\n') && turn.calls[0].text.startsWith(kept)).toBe(true);
  expect(note).toContain(`${turn.calls[0].text.length - kept.length} more characters`);
  expect(turn.notices).toMatchObject([{ code: 'context_trimmed' }]);
});

test('sends less when the model turns out to hold less', async () => {
  const { say } = rig.open();
  rig.model.script('One.', { error: { status: 400, message: 'prompt is too long: 9 tokens > 8 maximum' } }, 'Two.');
  const turn = await say('Short', { conversationId: (await say(filler('#0'))).id });
  expect(turn).toMatchObject({ text: 'Two.', notices: [{ code: 'context_trimmed' }] });
  expect(rig.model.requests[2].raw).not.toContain('#0');
});

test('refuses a message that could never fit, and an empty one', async () => {
  await expect(rig.open(small).say('x'.repeat(20_000))).rejects.toThrow("does not fit the model's context");
  await expect(rig.open().say(' ')).rejects.toThrow('empty');
  expect(rig.model.requests).toEqual([]);
});

test('a window fits its room, starts at a message, and counts what it dropped', () => {
  const exchange = fc.tuple(fc.nat(300), fc.array(fc.nat(5000), { maxLength: 3 }));
  fc.assert(
    fc.property(fc.array(exchange, { minLength: 1 }), fc.integer({ min: 2000, max: 30_000 }), (exchanges, room) => {
      const entries = exchanges
        .flatMap(([said, results]) => [
          { type: 'message', text: 'm'.repeat(said), files: [] },
          ...results.map((length) => ({ type: 'results', results: [{ text: 'r'.repeat(length) }] })),
        ])
        .map((entry, position) => ({ ...entry, position }));
      const { from, dropped, clip } = fitWindow(entries, { from: 0, dropped: 0 }, room);
      expect(sizeOf(entries.slice(from), clip)).toBeLessThanOrEqual(room);
      expect(entries[from].type).toBe('message');
      expect(entries.slice(0, from).filter(({ type }) => type === 'message')).toHaveLength(dropped);
    }),
  );
});
