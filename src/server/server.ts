import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import type { ModelResolver } from '../agent/model-settings.ts';
import { openChat } from '../app/chat.ts';
import { Deploys } from '../app/deploy.ts';
import { savedModels } from '../app/models.ts';
import { noticeSender } from '../app/notices/notices.ts';
import { Background } from '../app/operations/background.ts';
import type { Reins } from '../app/reins.ts';
import type { Env } from '../app/settings.ts';
import { MINUTE, SECOND } from '../core/clock.ts';
import { ReinsError, toProblem } from '../core/errors.ts';
import { createApp } from './app.ts';
import { Cookie } from './auth/cookies.ts';
import { Credentials } from './auth/credentials.ts';
import { issueTicket } from './auth/sessions.ts';
import { consoleFiles } from './console-files.ts';
import { standardHeaders } from './headers.ts';
import { Health } from './health.ts';
import { McpServices } from './mcp-services.ts';
import { describeApi } from './openapi.ts';
import { announceServer } from './presence.ts';
import { Rates } from './rates.ts';
import type { Route } from './route.ts';
import { ROUTES } from './routes/list.ts';
import type { Services } from './services.ts';
import { addressOf, checkAddress, Site } from './site.ts';
import { tasksOf } from './tasks.ts';

const REQUESTS_PER_MINUTE = 6000;
const CLOSING_GRACE_MS = 10 * SECOND;
/** `requestTimeout` leaves time for the largest file on a slow line. A proxy should be the one to end an idle socket. */
const TIMEOUTS = { requestTimeout: 30 * MINUTE, headersTimeout: 30 * SECOND, keepAliveTimeout: 75 * SECOND };

export interface ServerOptions {
  /** The default, 0, picks a free one. */
  port?: number | undefined;
  host?: string | undefined;
  /** For `REINS_PUBLIC_URL`, `REINS_RATE_LIMIT` and the model's variables. */
  env?: Env;
  models?: ModelResolver;
  /** Served besides the usual ones. */
  routes?: Record<string, Route>;
  consoleFolder?: string;
  /** How often the audit is signed. */
  checkpointMs?: number;
  /** Keeps its address from held calls and from other commands, for a server that lasts only a while. */
  unlisted?: boolean;
}

export interface RunningServer {
  /** Where people reach it. */
  url: string;
  /** Where it listens, which differs from `url` behind a proxy. */
  address: string;
  /** A link that signs one browser in as this user, once. It is for the person alone: never show it to a model. */
  signInLink(userId: string, next?: string): Promise<string>;
  /** Lets requests under way finish. Close `reins` afterwards. */
  close(): Promise<void>;
}

/** Serves the API and the console. From then on, the calls that `reins` holds link to their approval page here. */
export async function startServer(reins: Reins, options: ServerOptions = {}): Promise<RunningServer> {
  const { host = '127.0.0.1', env = {}, models = savedModels(reins, env) } = options;
  const publicUrl = env.REINS_PUBLIC_URL?.trim() || undefined;
  checkAddress(host, publicUrl);
  const rates = new Rates(rateLimit(env), reins.store.clock);
  const sendNotices = noticeSender(reins, env);
  const server = createServer(TIMEOUTS);
  const port = await listen(server, host, options.port ?? 0);
  const site = new Site(host, port, publicUrl);
  const routes = { ...ROUTES, ...options.routes };
  let document: string | undefined;
  const services: Services = {
    ...reins,
    env,
    models,
    site,
    rates,
    mcp: new McpServices(reins, site),
    chat: openChat(reins, models),
    deploys: new Deploys(reins),
    credentials: new Credentials(reins.store),
    sessionCookie: new Cookie(site, 'session'),
    apiDocument: () => (document ??= JSON.stringify(describeApi(routes, site.url))),
  };
  // The build puts this file's code in dist/, beside the console.
  const folder = options.consoleFolder ?? fileURLToPath(new URL('console', import.meta.url));
  const answer = getRequestListener(createApp(services, routes, consoleFiles(folder)).fetch);
  const headers = standardHeaders(site);
  const health = new Health(reins.store);
  server.on('request', (request, response) => {
    response.setHeaders(headers);
    if (!health.answer(request, response)) void answer(request, response);
  });
  if (!options.unlisted) reins.linkApprovals(site.url);
  const withdraw = options.unlisted ? undefined : await announceServer(reins.store, site.url);
  const background = new Background(reins.store, tasksOf(services, sendNotices, options.checkpointMs));
  return {
    url: site.url,
    address: addressOf(host, port),
    signInLink: async (userId, next = '/') =>
      `${site.url}/auth/link?${new URLSearchParams({ ticket: await issueTicket(reins.store, userId), next })}`,
    async close() {
      await withdraw?.().catch(toProblem);
      await Promise.all([drain(server), background.close(), services.chat.close(), services.mcp.close()]);
      // A request that was already on its way may have begun one more turn.
      await Promise.all([services.chat.close(), services.mcp.close()]);
      await services.deploys.close();
    },
  };
}

function rateLimit({ REINS_RATE_LIMIT: text }: Env): number {
  if (!text?.trim()) return REQUESTS_PER_MINUTE;
  if (/^[1-9]\d*$/.test(text.trim())) return Number(text);
  const next = 'Set it to a whole number of requests a minute, or unset it.';
  throw new ReinsError('input', 'invalid_setting', `REINS_RATE_LIMIT is "${text}".`, next);
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const message = `Port ${port} on ${host} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`}.`;
    throw new ReinsError('input', 'port_unavailable', message, 'Choose another with --port or --host.');
  }
}

async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const idle = setInterval(() => server.closeIdleConnections(), 20);
  const overdue = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
  await closed;
  clearInterval(idle);
  clearTimeout(overdue);
}
