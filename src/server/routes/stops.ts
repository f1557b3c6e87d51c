import { z } from '@hono/zod-openapi';
import type { Stop } from '../../gate/stops.ts';
import { SCOPES } from '../auth/keys.ts';
import { route } from '../route.ts';
import { name, schemaOf, text, time } from '../schemas/common.ts';

const scope = z.enum(['all', 'agent', 'tool', 'user']);
const stops = z.array(schemaOf<Stop>('Stop', { scope, target: text, by: text, reason: text.optional(), at: time }));
const subject = z.strictObject({ scope, target: name.optional().describe('An agent, a tool, or a username or id') });
const switching = { method: 'post', access: { keys: ['admin'], admin: true } } as const;

export const stopRoutes = {
  listStops: route(
    {
      method: 'get',
      path: '/api/stops',
      summary: 'The stops in force',
      access: { keys: SCOPES, despiteOutage: true },
      reply: stops,
    },
    async ({ caller: { user } }, { gate }) =>
      (await gate.stops()).filter((stop) => user.admin || stop.scope !== 'user' || stop.target === user.id),
  ),

  stop: route(
    {
      ...switching,
      access: { ...switching.access, despiteOutage: true },
      path: '/api/stop',
      summary: 'Stop everything, or one agent, tool or user, on every node at once',
      body: subject.extend({ reason: text.max(500).optional() }),
      reply: z.object({
        cancelled: z.array(text).describe('Approved calls that will now never be sent'),
        sending: z.array(text).describe('Calls that had already left, and may still land'),
        stops,
      }),
    },
    async ({ caller, body }, { gate }) => ({
      ...(await gate.stop({ ...body, by: caller.user.id })),
      stops: await gate.stops(),
    }),
  ),

  resume: route(
    {
      ...switching,
      path: '/api/resume',
      summary: 'Lift one stop. Held calls still need their approval',
      body: subject,
      reply: z.object({ lifted: z.boolean(), stops }),
    },
    async ({ caller, body }, { gate }) => ({
      lifted: await gate.resume({ ...body, by: caller.user.id }),
      stops: await gate.stops(),
    }),
  ),
};
