import { z } from '@hono/zod-openapi';
import { route } from '../route.ts';
import { callSchema } from '../schemas/calls.ts';
import { idParams, name, text } from '../schemas/common.ts';
import { readableCall } from './calls.ts';

const decision = { method: 'post', access: { keys: ['approve'] }, params: idParams, reply: callSchema } as const;
const note = text.max(2000).optional();

export const decisionRoutes = {
  approveCall: route(
    {
      ...decision,
      path: '/api/calls/{id}/approve',
      summary: 'Approve a held call, which is then sent once',
      body: z.strictObject({
        digest: name.describe('From the card that the person saw'),
        wait: z.boolean().optional().describe('With false it answers once the approval is stored'),
      }),
    },
    ({ caller, params, body }, { gate }) => gate.approve(caller.user.id, params.id, body),
  ),

  denyCall: route(
    {
      ...decision,
      path: '/api/calls/{id}/deny',
      summary: 'Turn down a held call',
      body: z.strictObject({ reason: note }),
    },
    ({ caller, params, body }, { gate }) => gate.deny(caller.user.id, params.id, body.reason),
  ),

  settleCall: route(
    {
      ...decision,
      path: '/api/calls/{id}/settle',
      summary: 'Record what became of a call whose outcome is unknown. Nothing is sent',
      body: z.strictObject({ status: z.enum(['succeeded', 'partial', 'failed']), note }),
    },
    async ({ caller, params, body }, { gate }) => {
      await readableCall(gate, caller, params.id);
      return gate.settle(caller.user.id, params.id, body.status, body.note);
    },
  ),

  renewCall: route(
    { ...decision, path: '/api/calls/{id}/renew', summary: 'Propose a stale or expired call again, as a new call' },
    ({ caller, params }, { gate }) => gate.renew(caller.user.id, params.id),
  ),

  reviseCall: route(
    {
      ...decision,
      path: '/api/calls/{id}/revise',
      summary: 'Replace a held call by a new one with only some of its changes',
      body: z.strictObject({ keep: z.array(z.int().min(0)).describe("Positions in the card's changes, from 0") }),
    },
    ({ caller, params, body }, { gate }) => gate.revise(caller.user.id, params.id, body.keep),
  ),
};
