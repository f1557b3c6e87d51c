import { z } from '@hono/zod-openapi';
import { agentFor } from './auth/access.ts';
import { resourceOf, SCOPE } from './oauth/resource.ts';
import { route } from './route.ts';
import { agentParams, json, text } from './schemas/common.ts';

const endpoint = { path: '/mcp/{agent}', access: { keys: [SCOPE], oauth: true }, params: agentParams } as const;
const noSessions = {
  ...endpoint,
  summary: 'Tells an older client that there is no session to listen to or to end',
  reply: { description: 'Always 405' },
};

export const mcpRoutes = {
  speakMcp: route(
    {
      ...endpoint,
      method: 'post',
      summary: "An agent's tools, over Streamable HTTP",
      body: json,
      reply: { mediaType: 'application/json', description: 'JSON-RPC' },
    },
    async ({ c, caller, params, body }, { mcp }) => {
      const asker = { userId: caller.user.id, agent: agentFor(caller, params.agent) };
      return (await mcp.endpoint()).answer(c.req.raw, body, asker);
    },
  ),

  listenToMcpSession: route({ ...noSessions, method: 'get' }, ({ c }) => c.body(null, 405, { Allow: 'POST' })),

  endMcpSession: route({ ...noSessions, method: 'delete' }, ({ c }) => c.body(null, 405, { Allow: 'POST' })),

  describeMcpResource: route(
    {
      method: 'get',
      path: '/.well-known/oauth-protected-resource/mcp/{agent}',
      summary: 'Where a client gets a token (RFC 9728). It does not tell whether the agent exists',
      access: 'anyone',
      crossOrigin: true,
      params: agentParams,
      reply: z.object({
        resource: text,
        authorization_servers: z.array(text),
        scopes_supported: z.array(text),
        bearer_methods_supported: z.array(text),
      }),
    },
    ({ c, params }, { site }) => ({
      resource: resourceOf(site, c, params.agent).href,
      authorization_servers: [site.url],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ['header'],
    }),
  ),
};
