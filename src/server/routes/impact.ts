import { z } from '@hono/zod-openapi';
import { agentImpact } from '../../app/impact/agent-impact.ts';
import { unsavedImpact } from '../../app/impact/unsaved-impact.ts';
import { defaultModelName } from '../../app/models.ts';
import { openAttachment } from '../../store/attachments.ts';
import { route } from '../route.ts';
import { cardSchema, channel } from '../schemas/calls.ts';
import { agentParams, name, recordId } from '../schemas/common.ts';
import { draft } from '../schemas/definitions.ts';
import { agentImpactSchema, unsavedImpactSchema } from '../schemas/impact.ts';

const access = { keys: ['admin'], admin: true } as const;
const args = z.unknown().optional().describe("For an action's card, in place of its sample arguments");

export const impactRoutes = {
  getAgentImpact: route(
    {
      method: 'get',
      path: '/api/agents/{agent}/impact',
      summary: 'What the model sees of an agent, and what that costs',
      access,
      params: agentParams,
      query: z.strictObject({
        channel: channel.default('chat'),
        recordId,
        file: name.optional().describe('The handle of a sample file'),
      }),
      reply: agentImpactSchema,
    },
    async ({ caller: { user }, params, query: { file, ...where } }, services) => {
      const sample = file === undefined ? undefined : await openAttachment(services.store, user.id, file);
      return agentImpact(
        services,
        { ...params, ...where, userId: user.id },
        await defaultModelName(services, services.env),
        sample,
      );
    },
  ),

  getUnsavedImpact: route(
    {
      method: 'post',
      path: '/api/impact',
      summary: 'What saving a tool would find, and what the model would see of it. Nothing is saved',
      access,
      body: z.strictObject({
        definition: draft,
        agent: name.optional().describe('To compare it with'),
        recordId,
        args,
      }),
      reply: unsavedImpactSchema,
    },
    async ({ caller, body }, services) =>
      unsavedImpact(services, { ...body, userId: caller.user.id }, await defaultModelName(services, services.env)),
  ),

  previewCard: route(
    {
      method: 'post',
      path: '/api/agents/{agent}/preview',
      summary: 'The card that an action would get. Nothing is stored or sent',
      access,
      params: agentParams,
      body: z.strictObject({ tool: name, args, recordId, channel: channel.default('chat') }),
      reply: cardSchema,
    },
    ({ caller, params, body }, { gate }) => gate.preview({ ...params, ...body, userId: caller.user.id }),
  ),
};
