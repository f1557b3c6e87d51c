import { z } from '@hono/zod-openapi';
import { type ApiKey, createKey, KEY_DAYS, listKeys, revokeKey, SCOPES } from '../auth/keys.ts';
import { route } from '../route.ts';
import { flag, idParams, name, schemaOf, text, time } from '../schemas/common.ts';

const scopes = z.array(z.enum(SCOPES));
const keyShape = {
  id: text,
  userId: text,
  name: text,
  scopes,
  agent: text.optional(),
  status: z.enum(['active', 'expired', 'revoked']),
  createdAt: time,
  expiresAt: time,
};
export const keySchema = schemaOf<ApiKey>('Key', keyShape);

const access = { keys: [] } as const;

export const keyRoutes = {
  listKeys: route(
    {
      method: 'get',
      path: '/api/keys',
      summary: 'Your keys, newest first',
      access,
      query: z.strictObject({ everyone: flag.describe("Everyone's active keys, for admins") }),
      reply: z.array(keySchema),
    },
    ({ caller, query }, { store }) => listKeys(store, caller.user, query.everyone),
  ),

  createKey: route(
    {
      method: 'post',
      path: '/api/keys',
      summary: 'Make a key that acts as you. Its secret is shown this once',
      access,
      body: z.strictObject({
        name,
        scopes: scopes.min(1).optional().describe('The default is call'),
        agent: name.optional().describe('The one agent that it may use'),
        days: z.int().min(1).max(KEY_DAYS.most).default(KEY_DAYS.usual),
      }),
      reply: z.object({ ...keyShape, secret: text }),
    },
    ({ caller, body }, services) => createKey(services, caller.user, body),
  ),

  revokeKey: route(
    {
      method: 'delete',
      path: '/api/keys/{id}',
      summary: "Revoke a key of yours or, as an admin, anyone's",
      access,
      params: idParams,
      reply: keySchema,
    },
    async ({ caller, params }, { store, credentials }) => {
      const key = await revokeKey(store, caller.user, params.id);
      credentials.forget();
      return key;
    },
  ),
};
