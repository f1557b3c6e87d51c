import { z } from '@hono/zod-openapi';
import { noSuchConversation } from '../../agent/history.ts';
import { MOST_CALLS, type Replay, type ReplayedCall, replay, USUAL_CALLS } from '../../app/replay/replay.ts';
import { diffDefinitions } from '../../definitions/edit.ts';
import { mayRead, readsOthers } from '../auth/access.ts';
import { route } from '../route.ts';
import { count, idParams, json, schemaOf, text, time } from '../schemas/common.ts';
import { draft } from '../schemas/definitions.ts';

const outcome = z.enum(['refused', 'second-person', 'held', 'let-through']);

const replaySchema = schemaOf<Replay>('Replay', {
  calls: z.array(
    schemaOf<ReplayedCall>('ReplayedCall', {
      id: text,
      agent: text,
      tool: text,
      user: text,
      createdAt: time,
      saved: outcome.describe('How it would go today with the saved definitions'),
      changed: outcome.describe('How it would go with the unsaved ones'),
      code: text.optional(),
      args: json,
      reason: text.optional(),
    }),
  ),
  different: count,
  skipped: z.object({ signed_out: count, too_large: count }),
});

export const replayRoutes = {
  replayCalls: route(
    {
      method: 'post',
      path: '/api/replay',
      summary: 'Which recent calls unsaved definitions would refuse, hold or let through. Nothing is sent or stored',
      access: { keys: ['admin'], admin: true },
      body: z.strictObject({
        definitions: z.array(draft).min(1).max(1000),
        limit: count.min(1).max(MOST_CALLS).default(USUAL_CALLS),
      }),
      reply: replaySchema,
    },
    ({ caller, body: { definitions, limit } }, services) =>
      replay(services, {
        userId: caller.user.id,
        review: (org) => diffDefinitions(services.store, org, definitions),
        limit,
        ownOnly: !readsOthers(caller),
      }),
  ),

  getConversationAsCases: route(
    {
      method: 'get',
      path: '/api/conversations/{id}/cases',
      summary: 'A conversation as test cases. They hold real text from it and from its records',
      access: { keys: ['audit'] },
      params: idParams,
      reply: z.object({ yaml: text }),
    },
    async ({ caller, params: { id } }, services) => {
      if (!mayRead(caller, await services.chat.history.get(caller.user.id, id))) throw noSuchConversation(id);
      const { conversationAsCases } = await import('../../app/cases/from-conversation.ts');
      return { yaml: await conversationAsCases(services, caller.user.id, id) };
    },
  ),
};
