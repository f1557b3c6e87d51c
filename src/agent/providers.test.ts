import { LLMock } from '@copilotkit/aimock';
import { describe, expect, test } from 'vitest';
import { useChat } from '../../test/support/chat.ts';
import { MOCK_MODEL_KEY, startMockModel } from '../../test/support/mock-model.ts';
import { wireTools } from './wire-tools.ts';

const rig = useChat();
const find = { name: 'find_cases', args: { status: 'New' } };
const error = (status, message, more = {}) => ({ error: { status, message, ...more } });
const soon = { headers: { 'retry-after': '0.001' } };

describe.each(['anthropic', 'openai', 'compatible'])('%s', (provider) => {
  test('streams a turn with a tool, and the debugger has each request byte for byte', async () => {
    const { say, rebuilt, chat, userId } = rig.open({ provider, env: { REINS_MODEL_PRICE: '2,10,0.5' } });
    const usage = { input: 1000, output: 100, cached: 400 };
    rig.model.script({ text: 'Let me look. ', calls: [{ ...find, id: 'a' }], usage }, { text: 'Açaí, três.', usage });
    const turn = await say('What is new?');

    expect(turn.events.map(({ type }) => type).join()).toBe('text,text,text,tool-started,call,text,text,done');
    expect(turn.text).toBe('Let me look. Açaí, três.');
    const [first, second] = rig.model.requests;
    expect(first.system).toContain('You help the team.');
    expect(second.results).toEqual([{ id: 'a', text: turn.calls[0].text }]);
    const { tools } = await rig.harness.as('admin').offer({ channel: 'chat' });
    expect(first.raw).toContain(`"tools":${JSON.stringify(wireTools(provider, tools))}`);
    expect(first.tools).not.toContain('check_call');
    expect(first.headers['x-api-key'] ?? first.headers.authorization).toContain(MOCK_MODEL_KEY);

    expect(await rebuilt(turn.id)).toEqual([first, second].map(({ raw }) => ({ body: raw, exact: true })));
    const timeline = await chat.history.timeline(userId, turn.id);
    expect(timeline.totals).toMatchObject({ requests: 2, usage: { input: 2000, output: 200, cacheRead: 800 } });
    expect(timeline.totals.cost).toBeCloseTo(0.0048, 9);
    expect(JSON.stringify(timeline)).not.toContain(MOCK_MODEL_KEY);
  });

  test.each(['{"status": "Ne', '[1]'])('answers the malformed arguments %s, and goes on', async (args) => {
    rig.model.script({ calls: [{ name: 'find_cases', args }] }, 'Sorry.');
    const turn = await rig.open({ provider }).say('Go');
    expect(turn.calls[0].status).toBe('refused');
    expect(rig.model.requests[1].results[0].text).toContain('not a valid JSON object');
    expect(turn.end.type).toBe('done');
  });

  test.each(['drop', 'end-early'])('makes no call from a stream that fails with %s', async (fault) => {
    rig.model.otherwise(() => ({ text: 'On it.', calls: [find], fault }));
    const turn = await rig.open({ provider }).say('Go');
    expect(turn.end.error.code).toBe('model_interrupted');
    expect(turn.calls).toEqual([]);
  });

  test('makes no call from a reply that was cut off, and says so', async () => {
    const { say } = rig.open({ provider });
    rig.model.script({ calls: [find], cutOff: true }, 'Hello.');
    const turn = await say('Go');
    expect(turn.calls).toEqual([]);
    expect(turn.notices).toMatchObject([{ code: 'reply_cut_off', text: expect.stringContaining('find_cases') }]);
    expect((await say('Again', { conversationId: turn.id })).text).toBe('Hello.');
  });

  test('keeps the key out of an error that quotes it', async () => {
    rig.model.script(error(401, `Bad key ${MOCK_MODEL_KEY}`), error(403, `No access for ${MOCK_MODEL_KEY}`));
    const { say } = rig.open({ provider });
    expect((await say('Go')).end.error).toMatchObject({ code: 'model_key_refused', layer: 'model' });
    expect((await say('Go')).end.error.message).toContain('No access for [key]');
  });

  test("reads another implementation's streams", async () => {
    const other = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 5 });
    const toolCalls = [{ name: 'find_cases', arguments: '{"status":"New"}' }];
    other.on({ hasToolResult: false }, { toolCalls, reasoning: 'A look-up is needed.' });
    other.on({ hasToolResult: true }, { content: 'Here they are, José.' });
    await other.start();
    try {
      const { say, rebuilt } = rig.open({ provider, env: { REINS_MODEL_URL: `${other.url}/v1` } });
      const turn = await say('What is new?');
      expect(turn.calls).toMatchObject([{ status: 'succeeded', args: { status: 'New' } }]);
      expect(turn.text).toBe('Here they are, José.');
      expect((await rebuilt(turn.id)).map(({ exact }) => exact)).toEqual([true, true]);
    } finally {
      await other.stop();
    }
  });
});

test('marks the tools, the prompt and the latest message for caching, and keeps the prefix', async () => {
  const { say } = rig.open();
  rig.model.script({ calls: [find] }, 'One.', 'Two.');
  await say('More', { conversationId: (await say('Go')).id });
  const mark = ',"cache_control":{"type":"ephemeral"}';
  const unmarked = rig.model.requests.map(({ raw, body }) => {
    expect(raw.split(mark)).toHaveLength(4);
    for (const part of [body.tools, body.system, body.messages.at(-1).content]) {
      expect(part.at(-1)).toHaveProperty('cache_control');
    }
    return JSON.stringify([body.tools, body.system, ...body.messages]).replaceAll(mark, '');
  });
  expect(unmarked[1].startsWith(unmarked[0].slice(0, -1))).toBe(true);
  expect(unmarked[2].startsWith(unmarked[1].slice(0, -1))).toBe(true);
});

test('asks OpenAI not to store, and a compatible server for its usage', async () => {
  rig.model.script('One.', 'Two.');
  await rig.open({ provider: 'openai' }).say('Go');
  await rig.open({ provider: 'compatible' }).say('Go');
  expect(rig.model.requests).toMatchObject([
    { path: '/v1/responses', body: { store: false, stream: true } },
    { path: '/v1/chat/completions', body: { stream_options: { include_usage: true } } },
  ]);
});

test('tries a busy model three times, and a later resume asks again', async () => {
  const { say, resume } = rig.open();
  rig.model.script(error(429, 'Slow down', soon), error(529, 'Overloaded', soon), error(503, 'Away', soon), 'Back.');
  const turn = await say('Go');
  expect(turn.end.error.code).toBe('model_unavailable');
  expect((await resume(turn.id)).text).toBe('Back.');
  expect(new Set(rig.model.requests.map(({ raw }) => raw)).size).toBe(1);
});

test('gives up on a silent model', async () => {
  rig.model.script({ text: 'Well', fault: 'stall' });
  const turn = await rig.open({ env: { REINS_MODEL_TIMEOUT: '0.05' } }).say('Go');
  expect(turn.end.error.code).toBe('model_timeout');
});

test('names a server that is not running, and a wrong path', async () => {
  const gone = await startMockModel();
  await gone.close();
  const ask = async (url) => (await rig.open({ env: { REINS_MODEL_URL: url } }).say('Go')).end.error.code;
  expect(await ask(gone.url)).toBe('model_unreachable');
  expect(await ask(`${rig.model.url}/wrong`)).toBe('model_not_found');
});

test('carries a conversation from one provider to the next', async () => {
  let conversationId: string | undefined;
  for (const provider of ['compatible', 'openai', 'anthropic']) {
    rig.model.script({ calls: [{ ...find, id: 'same' }] }, 'Done.');
    const turn = await rig.open({ provider }).say('Go', { conversationId });
    expect(turn.end.type).toBe('done');
    conversationId = turn.id;
  }
  expect(rig.model.requests.at(-1).results).toHaveLength(3);
  const rebuilt = await rig.open().rebuilt(conversationId);
  expect(rebuilt.map(({ body }) => body)).toEqual(rig.model.requests.map(({ raw }) => raw));
});
