import { z } from '@hono/zod-openapi';
import { html } from 'hono/html';
import { acceptChange, compareTools, pickTools, registrationSchema, type ServerTool } from '../app/server-tools.ts';
import { toProblem } from '../core/errors.ts';
import type { ServerSummary } from '../gate/servers/registry.ts';
import type { RemoteTool } from '../tools/mcp/pin.ts';
import { page } from './page.ts';
import { SERVER_CALLBACK } from './presence.ts';
import { route } from './route.ts';
import { jsonObject, name, schemaOf, text } from './schemas/common.ts';
import { reportSchema } from './schemas/definitions.ts';

const serverSchema = schemaOf<ServerSummary>('OtherServer', {
  name: text,
  transport: z.enum(['http', 'stdio']),
  origin: text.optional(),
});
const remoteTool = schemaOf<RemoteTool>('RemoteTool', { name: text, description: text, inputSchema: jsonObject });
const serverTool = schemaOf<ServerTool>('ServerTool', {
  name: text,
  current: remoteTool.optional().describe('Absent when the server has dropped it'),
  digest: text.optional(),
  picked: z.array(z.object({ tool: text, pinned: remoteTool, withheld: z.boolean() })),
});
const choice = z.strictObject({
  name,
  as: name.optional().describe('Its name in Reins'),
  category: z.enum(['read', 'action']).optional(),
  digest: name.optional().describe('From the list, so that what is pinned is what you saw'),
});

const access = { keys: ['admin'], admin: true } as const;
const params = z.object({ server: name });

export const otherServerRoutes = {
  listServers: route(
    { method: 'get', path: '/api/servers', summary: 'Other MCP servers', access, reply: z.array(serverSchema) },
    (_, { servers }) => servers.registry.list(),
  ),

  registerServer: route(
    {
      method: 'post',
      path: '/api/servers',
      summary: 'Register a server, or replace one and all its secrets',
      access,
      body: registrationSchema,
      reply: serverSchema,
    },
    ({ caller, body: { name, ...rest } }, { servers }) => servers.registry.register(caller.user.id, name, rest),
  ),

  removeServer: route(
    {
      method: 'delete',
      path: '/api/servers/{server}',
      summary: 'Forget a server and its secrets. Its tools are withheld',
      access,
      params,
      reply: serverSchema,
    },
    ({ caller, params }, { servers }) => servers.registry.remove(caller.user.id, params.server),
  ),

  listServerTools: route(
    {
      method: 'post',
      path: '/api/servers/{server}/listing',
      summary: 'Ask a server for its tools, and compare them with their pins',
      access,
      params,
      reply: z.array(serverTool),
    },
    ({ params }, services) => compareTools(services, params.server),
  ),

  pickServerTools: route(
    {
      method: 'post',
      path: '/api/servers/{server}/tools',
      summary: "Save some of a server's tools as new tools of the kind mcp",
      access,
      params,
      body: z.strictObject({ tools: z.array(choice).min(1).max(100) }),
      reply: reportSchema,
    },
    ({ caller, params, body }, services) => pickTools(services, caller.org, params.server, body.tools),
  ),

  acceptServerChange: route(
    {
      method: 'post',
      path: '/api/tools/{tool}/accept',
      summary: 'Pin a withheld tool as its server now describes it',
      access,
      params: z.object({ tool: name }),
      body: z.strictObject({ digest: name.describe('From the listing') }),
      reply: reportSchema,
    },
    ({ caller, params, body }, services) => acceptChange(services, caller.org, params.tool, body.digest),
  ),

  beginServerSignIn: route(
    {
      method: 'post',
      path: '/api/servers/{server}/sign-in',
      summary: 'Get the address at which to let Reins into a server that uses OAuth',
      access,
      params,
      reply: z.object({ url: text }),
    },
    async ({ caller, params }, { servers, site }) => ({
      url: await servers.beginSignIn(caller.user.id, params.server, site.url + SERVER_CALLBACK),
    }),
  ),

  finishServerSignIn: route(
    {
      method: 'get',
      path: SERVER_CALLBACK,
      summary: "Where another server sends the admin's browser back. The secret in `state` admits it, once",
      access: 'anyone',
      query: z.object({ state: name }),
      reply: { mediaType: 'text/html', description: 'A page' },
    },
    ({ c }, { servers }) =>
      servers.finishSignIn(new URL(c.req.url).searchParams).then(
        (server) =>
          page(c, `Reins is signed in to ${server}`, html`<p>You can close this tab, and pick its tools.</p>`),
        (error) => {
          const { code, message } = toProblem(error);
          // Anyone can come here, so only the holder of a live `state` learns anything about a server.
          const why = code === 'server_failed' ? message : 'It is finished already, or too old.';
          return page(c, 'That sign-in did not work', html`<p>${why} Start it again.</p>`, 400);
        },
      ),
  ),
};
