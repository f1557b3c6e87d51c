import { Hono } from 'hono';
import { ReinsError } from '../core/errors.ts';
import { log } from '../core/log.ts';
import { type Labels, observed } from '../core/telemetry.ts';
import { admit } from './auth/access.ts';
import type { Http, HttpEnv } from './http.ts';
import { readInput } from './input.ts';
import { problemReply } from './problems.ts';
import type { Route } from './route.ts';
import type { Services } from './services.ts';

/** `fallback` may answer what no route matches. */
export function createApp(
  services: Services,
  routes: Record<string, Route>,
  fallback: (c: Http) => Promise<Response | undefined>,
): Hono<HttpEnv> {
  const app = new Hono<HttpEnv>();
  for (const route of Object.values(routes)) {
    const { method, path } = route.declared;
    app.on(method, path.replaceAll(/\{(\w+)\}/g, ':$1'), (c) => answerObserved(services, route, c));
  }
  app.notFound(async (c) => {
    try {
      services.site.checkHost(c);
      return (await fallback(c)) ?? problemReply(noSuchRoute(), c);
    } catch (error) {
      return problemReply(error, c);
    }
  });
  return app.onError(problemReply);
}

/** Logs and traces name the route rather than the address, whose query may hold a ticket or a code. */
function answerObserved(services: Services, route: Route, c: Http): Promise<Response> {
  const { method, path } = route.declared;
  const started = performance.now();
  const outcome = ({ status }: Response): Labels => ({
    'http.response.status_code': status,
    'error.type': status >= 500 ? String(status) : undefined,
  });
  const labels = { 'http.request.method': method.toUpperCase(), 'http.route': path };
  const parent = c.env.incoming.headers.traceparent?.toString();
  return observed({ name: 'http.server.request', labels, outcome, parent }, async () => {
    const reply = await answer(services, route, c).catch((error) => problemReply(error, c));
    log.debug('A request was answered.', {
      method,
      path,
      status: reply.status,
      ms: Math.round(performance.now() - started),
    });
    return reply;
  });
}

/** The one way in. Nothing of a request's body is read before its sender is admitted. */
async function answer(services: Services, { declared, handle }: Route, c: Http): Promise<Response> {
  const { site, rates } = services;
  const { access, crossOrigin } = declared;
  site.checkHost(c);
  if (!crossOrigin) site.checkOrigin(c);
  if (access === 'anyone') rates.count(site.clientOf(c));
  const caller = access === 'anyone' ? undefined : await admit(services, c, access);
  const reply = await handle({ c, caller, ...(await readInput(c, declared)) } as never, services);
  return 'parse' in declared.reply ? c.json(reply as object) : (reply as Response);
}

function noSuchRoute(): ReinsError {
  const next = 'Check the method and the path against /api/openapi.json.';
  return new ReinsError('input', 'route_not_found', 'Nothing is served here.', next);
}
