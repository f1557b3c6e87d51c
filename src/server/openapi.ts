import { OpenAPIHono, type RouteConfig, z } from '@hono/zod-openapi';
import manifest from '../../package.json' with { type: 'json' };
import type { Access } from './auth/access.ts';
import type { Declaration, Route } from './route.ts';
import { failureSchema } from './schemas/common.ts';

/** Each route's name in the list is its `operationId`. */
export function describeApi(routes: Record<string, Route>, url: string): object {
  const api = new OpenAPIHono();
  const registry = api.openAPIRegistry;
  registry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  registry.registerComponent('securitySchemes', 'session', {
    type: 'apiKey',
    in: 'cookie',
    name: '__Host-reins-session',
  });
  for (const [operationId, { declared }] of Object.entries(routes)) {
    if (declared.path.startsWith('/api/')) registry.registerPath({ operationId, ...operation(declared) });
  }
  const info = { title: 'Reins', version: manifest.version, description: manifest.description };
  return api.getOpenAPI31Document({ openapi: '3.1.0', info, servers: [{ url }] });
}

function operation({ method, path, summary, access, params, query, headers, body, reply }: Declaration): RouteConfig {
  const failure = { description: 'Why it was refused or failed', content: asJson(failureSchema) };
  return {
    method,
    path,
    summary,
    tags: [path.split('/')[2] ?? ''],
    ...whoMay(access),
    request: { params, query, headers, body: requestBody(body) },
    responses: { ...success(reply), default: failure },
  };
}

function whoMay(access: Access): Pick<RouteConfig, 'security' | 'description'> {
  if (access === 'anyone') return { security: [] };
  const security = [{ session: [] }, ...access.keys.map((scope) => ({ key: [scope] }))];
  return { security, ...(access.admin && { description: 'For admins.' }) };
}

function requestBody(body: Declaration['body']): NonNullable<RouteConfig['request']>['body'] {
  if (body === 'stream') return { required: true, content: { 'application/octet-stream': { schema: {} } } };
  return body && { required: !body.safeParse({}).success, content: asJson(body) };
}

function success(reply: Declaration['reply']): RouteConfig['responses'] {
  if (reply instanceof z.ZodType) return { 200: { description: 'Done', content: asJson(reply) } };
  const { status = 200, mediaType, description, events } = reply;
  return { [status]: { description, ...(mediaType && { content: { [mediaType]: { schema: events ?? {} } } }) } };
}

function asJson(schema: z.ZodType): { 'application/json': { schema: z.ZodType } } {
  return { 'application/json': { schema } };
}
