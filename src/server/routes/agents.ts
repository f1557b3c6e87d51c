import { z } from '@hono/zod-openapi';
import { agentFor, mayRead } from '../auth/access.ts';
import { route } from '../route.ts';
import { channel } from '../schemas/calls.ts';
import { agentParams, count, recordId, text } from '../schemas/common.ts';
import { contextRecord, offeredToolSchema, withheld } from '../schemas/tools.ts';

const access = { keys: ['call', 'chat', 'admin'] } as const;

export const agentRoutes = {
  listAgents: route(
    {
      method: 'get',
      path: '/api/agents',
      summary: 'The agents that you may use',
      access,
      reply: z.array(z.object({ name: text, version: count, model: text.optional(), tools: z.array(text) })),
    },
    async ({ caller }, { gate }) => {
      const userId = caller.user.id;
      const agents = (await gate.agents(userId)).filter(({ name }) => mayRead(caller, { userId, agent: name }));
      return agents.map(({ name, version, model, tools }) => ({ name, version, model, tools }));
    },
  ),

  getOffer: route(
    {
      method: 'get',
      path: '/api/agents/{agent}/offer',
      summary: "An agent's tools as a model would get them, and why any is withheld",
      access,
      params: agentParams,
      query: z.strictObject({ channel: channel.default('api'), recordId }),
      reply: z.object({
        agent: text,
        record: contextRecord,
        tools: z.array(offeredToolSchema),
        findable: z.array(offeredToolSchema).describe('Reached through find_tools and call_tool'),
        withheld,
      }),
    },
    async ({ caller, params, query }, { gate }) => {
      const agent = agentFor(caller, params.agent);
      const { record, tools, findable, withheld } = await gate.offer({ ...query, userId: caller.user.id, agent });
      return { agent, record, tools, findable, withheld };
    },
  ),
};
