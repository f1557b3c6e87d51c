import { z } from '@hono/zod-openapi';
import { type Problem, toProblem } from '../../core/errors.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { SCOPES } from '../auth/keys.ts';
import { route } from '../route.ts';
import { environment } from '../schemas/calls.ts';
import { problemSchema, schemaOf, text } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { keySchema } from './keys.ts';

const userSchema = schemaOf<OrgUser>('User', {
  id: text,
  username: text,
  name: text,
  email: text,
  locale: text,
  language: text,
  timeZone: text,
  admin: z.boolean(),
  viewAllData: z.boolean(),
  org: z.object({ id: text, name: text, url: text, environment }),
});

export const meRoutes = {
  getMe: route(
    {
      method: 'get',
      path: '/api/me',
      summary: 'Who you are, your org, the key in use, and the default model',
      // The console asks this before it shows its stop button.
      access: { keys: SCOPES, despiteOutage: true },
      reply: z.object({
        user: userSchema,
        key: keySchema.optional(),
        url: text.describe('The public address of this server'),
        model: text.optional(),
        noModel: problemSchema.optional().describe('Why there is no default model'),
      }),
    },
    async ({ caller: { user, key } }, services) => ({
      user,
      key,
      url: services.site.url,
      ...(await defaultModel(services)),
    }),
  ),

  getApiDocument: route(
    {
      method: 'get',
      path: '/api/openapi.json',
      summary: 'This document',
      access: 'anyone',
      reply: { mediaType: 'application/json', description: 'OpenAPI 3.1' },
    },
    ({ c }, { apiDocument }) => c.body(apiDocument(), 200, { 'Content-Type': 'application/json' }),
  ),
};

async function defaultModel({ models }: Services): Promise<{ model?: string; noModel?: Problem }> {
  try {
    const { provider, name } = await models();
    return { model: `${provider}:${name}` };
  } catch (error) {
    return { noModel: toProblem(error) };
  }
}
