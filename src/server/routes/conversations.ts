import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from '@hono/zod-openapi';
import { streamSSE } from 'hono/streaming';
import type { Turn } from '../../agent/events.ts';
import { noSuchConversation } from '../../agent/history.ts';
import { SECOND } from '../../core/clock.ts';
import { agentFor, type Caller, checkEveryone, mayRead } from '../auth/access.ts';
import type { Http } from '../http.ts';
import { route } from '../route.ts';
import { flag, idParams, name, page, recordId, text } from '../schemas/common.ts';
import { chatEventSchema, conversationSchema, timelineSchema, transcriptItemSchema } from '../schemas/conversations.ts';
import type { Services } from '../services.ts';

/** Often enough that a proxy does not take a thinking model for a dead connection. */
const HEARTBEAT_MS = 15 * SECOND;

const turn = {
  method: 'post',
  access: { keys: ['chat'] },
  reply: { mediaType: 'text/event-stream', description: 'Each event holds one of these', events: chatEventSchema },
} as const;
const reading = { method: 'get', access: { keys: ['chat', 'audit'] } } as const;
/** The debugger shows the agent's prompt, which a key for chatting has no need of. */
const debugging = { method: 'get', access: { keys: ['audit'] } } as const;

const ending = z.strictObject({
  cancelOnClose: z.boolean().optional().describe('Cancel the turn when the connection closes. Otherwise it goes on'),
});
const message = ending.extend({ text, files: z.array(name).optional().describe('Handles from /api/files') });

export const conversationRoutes = {
  startConversation: route(
    {
      ...turn,
      path: '/api/conversations',
      summary: 'Start a conversation, and stream the answer',
      body: message.extend({ agent: name, recordId }),
    },
    async ({ c, caller, body }, { chat }) => {
      const agent = agentFor(caller, body.agent);
      return streamTurn(c, await chat.send({ ...body, agent, userId: caller.user.id, signal: signalOf(c, body) }));
    },
  ),

  sendMessage: route(
    {
      ...turn,
      path: '/api/conversations/{id}/messages',
      summary: 'Send the next message, and stream the answer',
      params: idParams,
      body: message,
    },
    async ({ c, caller, params, body }, services) => {
      const subject = await readable(services, caller, params.id);
      return streamTurn(c, await services.chat.send({ ...body, ...subject, signal: signalOf(c, body) }));
    },
  ),

  resumeConversation: route(
    {
      ...turn,
      path: '/api/conversations/{id}/resume',
      summary: 'Go on after a decision, a failure or a crash',
      params: idParams,
      body: ending,
    },
    async ({ c, caller, params, body }, services) => {
      const subject = await readable(services, caller, params.id);
      return streamTurn(c, await services.chat.resume({ ...subject, signal: signalOf(c, body) }));
    },
  ),

  listConversations: route(
    {
      ...reading,
      path: '/api/conversations',
      summary: 'Your conversations, newest first',
      query: z.strictObject({ agent: name.optional(), everyone: flag.describe('With View All Data'), ...page }),
      reply: z.array(conversationSchema),
    },
    ({ caller, query }, { chat }) => {
      checkEveryone(caller, query.everyone);
      return chat.history.list(caller.user.id, { ...query, agent: agentFor(caller, query.agent) });
    },
  ),

  getConversation: route(
    {
      ...reading,
      path: '/api/conversations/{id}',
      summary: 'A conversation as a person reads it, with each call as it stands now',
      params: idParams,
      reply: z.object({ conversation: conversationSchema, items: z.array(transcriptItemSchema) }),
    },
    async ({ caller, params }, services) => {
      const { userId } = await readable(services, caller, params.id);
      return services.chat.history.transcript(userId, params.id);
    },
  ),

  getTimeline: route(
    {
      ...debugging,
      path: '/api/conversations/{id}/timeline',
      summary: 'Every model request and call of a conversation, with time, tokens and cost',
      params: idParams,
      reply: timelineSchema,
    },
    ({ caller, params }, { chat }) => chat.history.timeline(caller.user.id, params.id),
  ),

  getModelRequest: route(
    {
      ...debugging,
      path: '/api/conversations/{id}/requests/{position}',
      summary: 'The body of the model request behind a reply in the timeline',
      params: idParams.extend({ position: text.regex(/^\d{1,9}$/, 'must be a whole number') }),
      reply: z.object({ body: text, exact: z.boolean().describe('Whether its hash is that of the body sent') }),
    },
    ({ caller, params }, { chat }) => chat.history.request(caller.user.id, params.id, Number(params.position)),
  ),
};

/** The history says what a user may see. Their key may allow less. */
async function readable(
  { chat }: Services,
  caller: Caller,
  id: string,
): Promise<{ userId: string; conversationId: string }> {
  if (!mayRead(caller, await chat.history.get(caller.user.id, id))) throw noSuchConversation(id);
  return { userId: caller.user.id, conversationId: id };
}

function signalOf(c: Http, { cancelOnClose }: z.output<typeof ending>): AbortSignal | undefined {
  return cancelOnClose ? c.req.raw.signal : undefined;
}

function streamTurn(c: Http, events: Turn): Response {
  // Tells nginx to pass each event on at once.
  c.header('X-Accel-Buffering', 'no');
  return streamSSE(c, async (stream) => {
    // Events that come together, as a burst of words does, leave in one write.
    let unsent = '';
    let written: Promise<unknown> | undefined;
    const send = (event: z.output<typeof chatEventSchema>): void => {
      if (unsent === '') written = nextTurn().then(flush);
      unsent += `data: ${JSON.stringify(event)}\n\n`;
    };
    const flush = (): Promise<unknown> => {
      const text = unsent;
      unsent = '';
      return stream.write(text);
    };
    const heartbeat = setInterval(() => stream.write(':\n\n'), HEARTBEAT_MS);
    try {
      send({ type: 'conversation', id: events.conversationId });
      for await (const event of events) send(event);
      await written;
    } finally {
      clearInterval(heartbeat);
    }
  });
}
