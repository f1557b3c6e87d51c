import { z } from '@hono/zod-openapi';
import { readsOthers } from '../auth/access.ts';
import { route } from '../route.ts';
import { callSchema } from '../schemas/calls.ts';
import { name } from '../schemas/common.ts';

const moment = z.iso.datetime({ offset: true });

export const undoRoutes = {
  undo: route(
    {
      method: 'post',
      path: '/api/undo',
      summary: 'Propose the reversal of a call, a conversation or a range of time, as a held call. Look at its status',
      access: { keys: ['approve'] },
      body: z.union([
        z.strictObject({ callId: name }),
        z.strictObject({ conversationId: name }),
        z.strictObject({ agent: name, from: moment, to: moment.optional() }),
      ]),
      reply: callSchema,
    },
    ({ caller, body }, { gate }) =>
      gate.undo({ userId: caller.user.id, channel: 'api', target: body, ownOnly: !readsOthers(caller) }),
  ),
};
