import { rmSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { openReins } from '../../src/app/reins.ts';
import { readSettings } from '../../src/app/settings.ts';
import { applyDefinitions } from '../../src/definitions/apply.ts';
import { createKey } from '../../src/server/auth/keys.ts';
import { startServer } from '../../src/server/server.ts';
import { newHome } from './home.ts';

/** Sends JSON to `address` with these headers. A reply has `status`, `headers`, `text`, and `body` or `events`. */
export function clientOf(address, headers = {}) {
  async function send(method, path, body, more = {}) {
    const isJson = typeof body === 'object' && !(body instanceof Uint8Array);
    const reply = await fetch(address + path, {
      method,
      redirect: 'manual',
      headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers, ...more },
      body: isJson ? JSON.stringify(body) : body,
    });
    const [text, type] = [await reply.text(), reply.headers.get('content-type') ?? ''];
    return {
      status: reply.status,
      headers: reply.headers,
      text,
      body: type.includes('json') ? JSON.parse(text) : undefined,
      events: type.includes('event-stream')
        ? text.match(/(?<=^data: ).*/gm).map((data) => JSON.parse(data))
        : undefined,
    };
  }
  return {
    headers,
    send,
    get: (path, more) => send('GET', path, undefined, more),
    post: (path, body, more) => send('POST', path, body, more),
  };
}

/** The `Cookie` header that a browser would send after this reply. */
export function cookiesFrom({ headers }) {
  return headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .filter((pair) => !pair.endsWith('='))
    .join('; ');
}

/**
 * A server with a home of its own, in front of a practice org whose four users are signed in. `browser('rep')` and
 * `key('rep', { scopes, agent })` give clients; `env` has what a command needs to share the home as the admin.
 */
export async function startTestServer({ definitions = '', env: given = {}, org: shared, ...options } = {}) {
  const org = shared ?? (await startPracticeOrg());
  const home = await newHome();
  const env = { REINS_HOME: home, REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token, ...given };
  const reins = await openReins(readSettings(env));
  const users = {};
  for (const [name, { token }] of Object.entries(org.users)) users[name] = await reins.signIn(token);
  const apply = (text) => applyDefinitions(reins.store, users.admin.org, [{ path: 'test.yaml', text }]);
  if (definitions) await apply(definitions);
  const server = await startServer(reins, { env, ...options });
  const { url, address } = server;
  return {
    org,
    home,
    env,
    reins,
    server,
    url,
    apply,
    nobody: clientOf(address),
    async browser(name) {
      const link = await server.signInLink(org.users[name].id);
      const signedIn = await clientOf(address, { origin: url }).post(link.slice(url.length));
      return clientOf(address, { origin: url, cookie: cookiesFrom(signedIn) });
    },
    async key(name, request = {}) {
      const key = await createKey(reins, users[name].user, { name: 'test', ...request });
      return { ...key, ...clientOf(address, { authorization: `Bearer ${key.secret}` }) };
    },
    async close() {
      await server.close();
      await reins.close();
      if (!shared) await org.close();
      rmSync(home, { recursive: true });
    },
  };
}

/** One server for a file's tests. `options` may be a function, for those that are known only once the tests start. */
export function useServer(options = {}) {
  const site = {};
  beforeAll(async () => {
    Object.assign(site, await startTestServer(typeof options === 'function' ? await options() : options));
  });
  afterAll(() => site.close());
  return site;
}
