import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { z } from '@hono/zod-openapi';
import { credentialOf } from '../auth/access.ts';
import type { Http } from '../http.ts';
import { route } from '../route.ts';
import { idParams, json, name } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import type { Rewrite } from './authorizer.ts';
import { choicePage, consentPage, noAgentPage, onwardPage, overPage } from './consent-page.ts';
import { registration } from './registration.ts';
import { SCOPE } from './resource.ts';

const forClients = {
  access: 'anyone',
  crossOrigin: true,
  reply: { mediaType: 'application/json', description: 'As its RFC says' },
} as const;
const onward = { status: 303, description: 'On to the next step' } as const;
const consent = {
  path: '/oauth/consent/{id}',
  access: { keys: [] },
  params: idParams,
  reply: { mediaType: 'text/html', description: 'A page' },
} as const;

async function forward({ c }: { c: Http }, { mcp }: Services, rewrite: Rewrite = {}): Promise<Response> {
  await (await mcp.authorizer()).forward(c, rewrite);
  return RESPONSE_ALREADY_SENT;
}

export const oauthRoutes = {
  describeAuthorization: route(
    { ...forClients, method: 'get', path: '/.well-known/oauth-authorization-server', summary: 'Discovery (RFC 8414)' },
    (request, services) => forward(request, services, { url: '/.well-known/openid-configuration' }),
  ),

  registerClient: route(
    { ...forClients, method: 'post', path: '/oauth/register', summary: 'Register a client (RFC 7591)', body: json },
    async ({ c, body }, services) => {
      services.mcp.registrations.count(services.site.clientOf(c));
      const { data, error } = registration.safeParse(body);
      if (data) return forward({ c }, services, { json: data });
      const { path = [], message } = error.issues[0] ?? {};
      const code = path[0] === 'redirect_uris' ? 'invalid_redirect_uri' : 'invalid_client_metadata';
      return c.json({ error: code, error_description: `${path.join('.') || 'body'}: ${message}` }, 400);
    },
  ),

  authorize: route(
    { method: 'get', path: '/oauth/authorize', summary: 'Begin to let a client in', access: 'anyone', reply: onward },
    async ({ c }, services) => {
      const { pathname, search, searchParams } = new URL(c.req.url);
      // Sign-in comes first, so that nobody unknown is stored or sent on to an address that a client chose.
      if (!(await isSignedIn(c, services))) {
        return c.redirect(`${services.site.url}/auth/login?${new URLSearchParams({ next: pathname + search })}`, 303);
      }
      searchParams.set('scope', SCOPE);
      searchParams.set('prompt', 'consent');
      searchParams.delete('response_mode');
      return forward({ c }, services, { url: `${pathname}?${searchParams}` });
    },
  ),

  showConsent: route(
    { ...consent, method: 'get', summary: 'What a client asks for', query: z.object({ agent: name.optional() }) },
    async ({ c, caller: { user }, query }, { mcp, gate }) => {
      const asked = await (await mcp.authorizer()).asked(c);
      if (!asked) return overPage(c);
      const usable = (await gate.agents(user.id)).map((agent) => agent.name);
      const agent = asked.agent ?? query.agent;
      if (agent === undefined && usable.length > 0) return choicePage(c, asked, usable);
      if (agent === undefined || !usable.includes(agent)) return noAgentPage(c, asked, user);
      return consentPage(c, asked, await gate.offer({ userId: user.id, agent, channel: 'mcp' }));
    },
  ),

  answerConsent: route(
    { ...consent, method: 'post', summary: 'Allow or deny a client' },
    async ({ c, caller }, { mcp }) => {
      const authorizer = await mcp.authorizer();
      const asked = await authorizer.asked(c);
      if (!asked) return overPage(c);
      const form = new URLSearchParams(await c.req.text());
      const agent = form.get('answer') === 'allow' && (asked.agent ?? form.get('agent'));
      return onwardPage(
        c,
        asked,
        await (agent ? authorizer.allow(c, caller.user, asked, agent) : authorizer.refuse(c)),
      );
    },
  ),

  finishAuthorization: route(
    {
      method: 'get',
      path: '/oauth/authorize/{id}',
      summary: "Take the person's answer to the client",
      access: { keys: [] },
      params: idParams,
      reply: onward,
    },
    forward,
  ),

  issueToken: route(
    { ...forClients, method: 'post', path: '/oauth/token', summary: 'Get or refresh a token', body: 'stream' },
    forward,
  ),

  revokeToken: route(
    { ...forClients, method: 'post', path: '/oauth/revoke', summary: 'Give a token up (RFC 7009)', body: 'stream' },
    (request, services) => forward(request, services).finally(() => services.credentials.forget()),
  ),
};

/** In this browser, and still with Salesforce. */
async function isSignedIn(c: Http, services: Services): Promise<boolean> {
  const credential = await credentialOf(services, c);
  if (!credential || credential.key) return false;
  return services.gate.reader(credential.userId).then(Boolean, () => false);
}
