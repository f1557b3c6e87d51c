import { notFound, OrgError } from '../errors.ts';
import { type ApiRequest, errorReply, type Incoming, type Reply, type Route } from './route.ts';

export const OLDEST_VERSION = 31;
export const NEWEST_VERSION = 68;

export interface Match<Request> {
  route: Route<Request>;
  segments: string[];
}

/** Splits a request's target. Salesforce forgives doubled and trailing slashes, and its own CLI relies on that. */
export function parseTarget(target: string): Pick<Incoming, 'path' | 'query'> {
  const mark = target.indexOf('?');
  const path = (mark < 0 ? target : target.slice(0, mark)).replace(/\/{2,}/g, '/').replace(/\/$/, '');
  return { path, query: new URLSearchParams(mark < 0 ? '' : target.slice(mark + 1)) };
}

export function parseDataPath(path: string): Pick<ApiRequest, 'version' | 'resource'> {
  const [, major, resource = ''] = /^\/services\/data\/v(\d+)\.0(\/.*)?$/.exec(path) ?? [];
  if (!major || Number(major) > NEWEST_VERSION) throw notFound();
  if (Number(major) < OLDEST_VERSION) {
    throw new OrgError('UNSUPPORTED_API_VERSION', `API version ${major}.0 has been retired`, { status: 410 });
  }
  return { version: `${major}.0`, resource };
}

/** The first route for the method and path. A path that only other methods serve is refused. */
export function findRoute<Request>(routes: Route<Request>[], method: string, path: string): Match<Request> | undefined {
  const parts = path.split('/');
  const allowed = new Set<string>();
  for (const route of routes) {
    const pattern = route.path.split('/');
    if (pattern.length !== parts.length || pattern.some((part, index) => part[0] !== ':' && part !== parts[index]))
      continue;
    if (route.method === method)
      return { route, segments: parts.filter((_, index) => pattern[index]?.[0] === ':').map(decode) };
    allowed.add(route.method);
  }
  if (allowed.size === 0) return undefined;
  throw new OrgError('METHOD_NOT_ALLOWED', `HTTP Method '${method}' not allowed. Allowed are ${[...allowed]}`, {
    status: 405,
  });
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw notFound();
  }
}

/** Runs `work`. If the org refuses, its writes are taken back and the refusal is the reply. */
export function replyOrRefusal({ org }: Incoming, work: () => Reply): Reply {
  try {
    return org.store.atomically(work);
  } catch (error) {
    if (error instanceof OrgError) return errorReply(error);
    throw error;
  }
}
