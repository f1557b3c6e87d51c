import { z } from '@hono/zod-openapi';
import { describeSaved, proposedModel, removeModel, saveModel, testModel } from '../../app/models.ts';
import { toProblem } from '../../core/errors.ts';
import { route } from '../route.ts';
import { count, name, problemSchema, text } from '../schemas/common.ts';
import type { Services } from '../services.ts';

/** For people only: the model is sent everyone's conversations. */
const access = { keys: [], admin: true } as const;
const path = '/api/model';

const dollars = z.number().min(0).max(100_000);
const shown = {
  model: name.describe('anthropic:NAME, openai:NAME or compatible:NAME'),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
  contextTokens: count.min(1000).optional(),
  price: z.strictObject({ input: dollars, output: dollars }).optional().describe('Per million tokens'),
};
const change = z.strictObject({
  ...shown,
  key: text
    .trim()
    .max(4000)
    .regex(/^[!-~]*$/, 'must hold no spaces or accents')
    .optional()
    .describe('Absent keeps the saved one, if the provider and address are the same'),
});
const reply = z.object({
  fromEnvironment: text.optional().describe('REINS_MODEL, which takes the place of a saved model'),
  saved: z.object({ ...shown, hasKey: z.boolean() }).optional(),
  unreadable: problemSchema.optional().describe('Why the saved model cannot be read'),
});

async function standing(services: Services): Promise<z.output<typeof reply>> {
  const found = await describeSaved(services).then(
    (saved) => ({ saved }),
    (error) => ({ unreadable: toProblem(error) }),
  );
  return { fromEnvironment: services.env.REINS_MODEL || undefined, ...found };
}

export const modelRoutes = {
  getModel: route(
    { method: 'get', path, summary: 'The default model, without its key', access, reply },
    (_, services) => standing(services),
  ),

  saveModel: route(
    { method: 'put', path, summary: 'Save the default model, encrypted', access, body: change, reply },
    async ({ caller, body }, services) => {
      await saveModel(services, caller.user.id, body);
      return standing(services);
    },
  ),

  removeModel: route(
    { method: 'delete', path, summary: 'Forget the saved model and its key', access, reply },
    async ({ caller }, services) => {
      await removeModel(services, caller.user.id);
      return standing(services);
    },
  ),

  testModel: route(
    {
      method: 'post',
      path: '/api/model/test',
      summary: 'Send one short request with these settings or, given none, to the model in use. Nothing is saved',
      access,
      body: z.strictObject({ settings: change.optional() }),
      reply: z.object({ ms: z.number(), problem: problemSchema.optional() }),
    },
    async ({ c, body: { settings } }, services) =>
      testModel(
        await (settings ? proposedModel(services, services.env, settings) : services.models()),
        c.req.raw.signal,
      ),
  ),
};
