import { z } from '@hono/zod-openapi';
import { ADVICE_DAYS, type Advice, advise } from '../../app/insights/advice.ts';
import { type Insights, readInsights, type Usage } from '../../app/insights/usage.ts';
import { defaultModelName } from '../../app/models.ts';
import type { ApiUsage } from '../../salesforce/org.ts';
import { route } from '../route.ts';
import { count, pageSize, type ShapeOf, schemaOf, text } from '../schemas/common.ts';

const reading = { method: 'get', access: { keys: ['admin', 'audit'], admin: true } } as const;

const usage: ShapeOf<Usage> = {
  calls: count,
  failed: count,
  refused: count,
  denied: count,
  orgRequests: count,
  modelRequests: count,
  tokens: count,
  cost: z.number().optional().describe('In dollars'),
};

const insightsSchema = schemaOf<Insights & { orgApi?: ApiUsage | undefined }>('Insights', {
  orgApi: z
    .object({ used: count, limit: count })
    .optional()
    .describe("The whole org's requests in 24 hours, as it last said"),
  total: z.object(usage),
  days: z.array(z.object({ ...usage, day: text })),
  agents: z.array(z.object({ ...usage, agent: text })),
  tools: z.array(z.object({ ...usage, agent: text, tool: text })).describe("Their tokens estimate their results' size"),
  unpriced: count.describe('Model requests that no cost includes'),
  behind: count.describe('Audit entries that are still to be counted'),
});

const adviceSchema = schemaOf<Advice>('Advice', {
  kind: z.enum(['unused', 'heavy', 'picklist']),
  agent: text,
  subject: text,
  uses: count,
  tokens: count,
  savedTokens: count,
  savedDollars: z.number().optional(),
});

export const insightRoutes = {
  getInsights: route(
    {
      ...reading,
      path: '/api/insights',
      summary: 'Calls, tokens, cost and org requests by day, agent and tool',
      query: z.strictObject({ days: pageSize(30, 366) }),
      reply: insightsSchema,
    },
    async ({ caller, query }, { store, connections }) => ({
      ...(await readInsights(store, query.days)),
      orgApi: (await connections(caller.user.id)).apiUsage(),
    }),
  ),

  getAdvice: route(
    {
      ...reading,
      path: '/api/insights/advice',
      summary: 'Changes that would make agents cheaper, and what each would have saved',
      reply: z.object({ days: count, advice: z.array(adviceSchema) }),
    },
    async ({ caller }, services) => ({
      days: ADVICE_DAYS,
      advice: await advise(services, caller.user.id, await defaultModelName(services, services.env)),
    }),
  ),
};
