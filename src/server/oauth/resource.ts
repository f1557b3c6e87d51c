import type { Http } from '../http.ts';
import type { Site } from '../site.ts';

/** The one scope that OAuth grants. It is the keys' scope of that name, which can never approve. */
export const SCOPE = 'call';

/** An agent's endpoint, under the name by which this request reached us: `localhost` is as good as `127.0.0.1`. */
export function resourceOf(site: Site, { env }: Http, agent: string): URL {
  const asked = `http://${env.incoming.headers.host?.toLowerCase()}`;
  return new URL(`/mcp/${encodeURIComponent(agent)}`, site.owns(asked) ? asked : site.url);
}

/** The agent whose endpoint `resource` is, if it is one of ours. */
export function agentOfResource(site: Site, resource: string): string | undefined {
  const { origin, pathname } = new URL(resource);
  return site.owns(origin) ? /^\/mcp\/([\w-]+)$/.exec(pathname)?.[1] : undefined;
}

/** The `WWW-Authenticate` header from which a client finds out how to sign in. */
export function challengeOf(site: Site, c: Http, agent: string): string {
  const { origin, pathname } = resourceOf(site, c, agent);
  const fault = c.env.incoming.headers.authorization === undefined ? '' : 'error="invalid_token", ';
  return `Bearer ${fault}resource_metadata="${origin}/.well-known/oauth-protected-resource${pathname}", scope="${SCOPE}"`;
}
