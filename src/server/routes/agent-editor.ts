import { z } from '@hono/zod-openapi';
import { type DraftAgent, reviewDraftAgent } from '../../app/impact/draft-agent.ts';
import { explainTool, type ToolStanding } from '../../app/impact/missing-tool.ts';
import { defaultModelName } from '../../app/models.ts';
import { route } from '../route.ts';
import { channel } from '../schemas/calls.ts';
import { agentParams, count, name, problemSchema, recordId, schemaOf, text } from '../schemas/common.ts';
import { draft, reportShape } from '../schemas/definitions.ts';
import { withheld } from '../schemas/tools.ts';
import { worstCaseSchema } from '../schemas/worst-case.ts';

const access = { keys: ['admin'], admin: true } as const;

const draftAgentSchema = schemaOf<DraftAgent>('DraftAgent', {
  ...reportShape,
  impact: z
    .object({
      tokens: count,
      estimated: z.boolean(),
      tools: z.array(z.object({ name: text, tokens: count, offered: z.boolean() })),
      withheld,
      worstCase: worstCaseSchema,
      widenings: z.array(text).describe('What it could do that the saved version cannot'),
    })
    .optional(),
});

const standingSchema = schemaOf<ToolStanding>('ToolStanding', {
  standing: z.enum(['offered', 'findable', 'missing', 'unknown']),
  reason: problemSchema.optional(),
});

export const agentEditorRoutes = {
  reviewDraftAgent: route(
    {
      method: 'post',
      path: '/api/impact/agent',
      summary: 'What saving an agent would find, cost and widen. Nothing is saved',
      access,
      body: z.strictObject({ definition: draft }),
      reply: draftAgentSchema,
    },
    async ({ caller, body }, services) =>
      reviewDraftAgent(services.store, caller.org, body.definition, await defaultModelName(services, services.env)),
  ),

  explainTool: route(
    {
      method: 'post',
      path: '/api/agents/{agent}/explain',
      summary: "Whether a tool reaches a user, and why not. Another user's own sign-in is used, which is audited",
      access,
      params: agentParams,
      body: z.strictObject({ tool: name, userId: name.optional(), channel: channel.default('chat'), recordId }),
      reply: standingSchema,
    },
    ({ caller: { user }, params, body }, services) =>
      explainTool(services, user.id, { ...params, ...body, userId: body.userId ?? user.id }),
  ),

  listUsers: route(
    {
      method: 'get',
      path: '/api/users',
      summary: 'Everyone who has signed in to Reins',
      access,
      reply: z.array(z.object({ id: text, username: text, name: text })),
    },
    (_, { store }) => store.db.selectFrom('users').select(['id', 'username', 'name']).orderBy('name').execute(),
  ),
};
