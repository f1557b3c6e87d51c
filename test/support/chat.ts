import { afterEach, beforeAll, beforeEach } from 'vitest';
import type { Turn, TurnEvent } from '../../src/agent/events.ts';
import { modelsFromEnvironment } from '../../src/agent/model-settings.ts';
import { openChat } from '../../src/app/chat.ts';
import { useHarness } from './harness.ts';
import { startMockModel } from './mock-model.ts';

const CHAT_DEFINITIONS = `
tool: find_cases
kind: soql-template
description: List the cases that have one status, oldest first. Does not change them.
query: SELECT Id, Subject, Status FROM Case WHERE Status = :status ORDER BY CaseNumber
---
tool: set_amount
kind: record-action
description: Set the amount of one opportunity. Does not change its stage.
object: Opportunity
operation: update
fields: { Amount: {} }
---
tool: delete_lead
kind: record-action
description: Delete one lead. Use only when the user asks for that.
object: Lead
operation: delete
---
agent: test
prompt: You help the team.
tools: [find_cases, set_amount, delete_lead, query_records]
audience: everyone
maxToolIterations: 3
`;

/** Reads a turn to its end. */
export async function finish(starting: Turn | Promise<Turn>) {
  const turn = await starting;
  const events: TurnEvent[] = [];
  for await (const event of turn) events.push(event);
  return {
    id: turn.conversationId,
    events,
    end: events.at(-1),
    text: events.map((event) => (event.type === 'text' ? event.delta : '')).join(''),
    calls: events.flatMap((event) => (event.type === 'call' ? event.call : [])),
    notices: events.filter((event) => event.type === 'notice'),
  };
}

/** The harness, with a fresh mock model for each test. Each `open` is a chat of its own, as a new process would have. */
export function useChat(definitions = CHAT_DEFINITIONS) {
  const rig = { harness: useHarness({ definitions }), model: undefined, userId: '', open };
  const opened = [];

  function open({ provider = 'anthropic', env = {}, user = 'admin', gate = rig.harness.gate } = {}) {
    const models = modelsFromEnvironment({ ...rig.model.env(provider), ...env });
    const chat = openChat({ store: rig.harness.store, gate }, models);
    const userId = rig.harness.org.users[user].id;
    opened.push(chat);
    return {
      chat,
      userId,
      say: (text, more = {}) => finish(chat.send({ userId, agent: 'test', text, ...more })),
      resume: (conversationId) => finish(chat.resume({ userId, conversationId })),
      /** The body of each request in a conversation, as the debugger builds it again. */
      async rebuilt(id) {
        const { entries } = await chat.history.timeline(userId, id);
        const asked = entries.filter((entry) => 'request' in entry);
        return Promise.all(asked.map(({ position }) => chat.history.request(userId, id, position)));
      },
    };
  }

  beforeAll(() => {
    rig.userId = rig.harness.org.users.admin.id;
  });
  beforeEach(async () => {
    rig.model = await startMockModel();
  });
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((chat) => chat.close()));
    await rig.model.close();
  });
  return rig;
}
