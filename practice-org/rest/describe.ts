import { OrgError } from '../errors.ts';
import { describeGlobal, describeObject, describeSummary } from '../schema/describe.ts';
import { type ApiRequest, objectInPath, ok, type Reply, type Route } from './route.ts';

/** The time in a conditional header, in milliseconds. */
export function headerTime({ headers }: ApiRequest, name: string): number | undefined {
  const text = headers[name];
  if (text === undefined) return undefined;
  const time = /^\w{3}, \d{1,2} \w{3} \d{4} \d\d:\d\d:\d\d \S+$/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time))
    throw new OrgError('INVALID_HEADER_TYPE', `${name} must have the form EEE, dd MMM yyyy HH:mm:ss z`);
  return time;
}

/** Answers 304 when the caller's copy is no older than `modified`. */
export function ifModified(request: ApiRequest, modified: number, body: () => unknown): Reply {
  const since = headerTime(request, 'if-modified-since');
  if (since !== undefined && Math.floor(modified / 1000) * 1000 <= since) return { status: 304 };
  return { status: 200, body: body(), headers: { 'Last-Modified': new Date(modified).toUTCString() } };
}

export const describeRoutes: Route[] = [
  {
    method: 'GET',
    path: '/sobjects',
    handle: (request) =>
      ifModified(request, request.org.loadedAt, () =>
        describeGlobal(request.org.model, request.session.user, request.version),
      ),
  },
  {
    method: 'GET',
    path: '/sobjects/:object',
    handle: (request, name) =>
      ok({
        objectDescribe: describeSummary(request.session.user, objectInPath(request, name), request.version),
        recentItems: [],
      }),
  },
  {
    method: 'GET',
    path: '/sobjects/:object/describe',
    handle: (request, name) => {
      const { org, session, version } = request;
      const object = objectInPath(request, name);
      return ifModified(request, org.loadedAt, () => describeObject(org.model, session.user, object, version));
    },
  },
];
