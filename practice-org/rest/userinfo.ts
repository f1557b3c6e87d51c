import { now } from '@internationalized/date';
import type { OrgUser } from '../schema/model.ts';
import { type Incoming, ok, type Reply, type Route } from './route.ts';

/** The user whose token the request carries. */
export function bearerOf({ org, headers }: Incoming): OrgUser | undefined {
  return org.tokens.get(/^(?:Bearer|OAuth) +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
}

/** Unlike the data API, these resources answer a bad token with 403 and plain text. */
const BAD_TOKEN: Reply = { status: 403, body: 'Bad_OAuth_Token' };

function userinfo(request: Incoming): Reply {
  const { org, origin, query } = request;
  const user = bearerOf(request) ?? org.tokens.get(query.get('oauth_token') ?? query.get('access_token') ?? '');
  if (!user) return BAD_TOKEN;
  const data = `${origin}/services/data/v{version}/`;
  const identity = `${origin}/id/${org.model.orgId}/${user.id}`;
  const common = {
    user_id: user.id,
    organization_id: org.model.orgId,
    email: user.email,
    email_verified: true,
    locale: user.locale,
    language: user.language,
    utcOffset: now(user.timeZone).offset,
    user_type: 'STANDARD',
    active: true,
    urls: {
      rest: data,
      sobjects: `${data}sobjects/`,
      query: `${data}query/`,
      search: `${data}search/`,
      profile: `${origin}/${user.id}`,
    },
  };
  return request.path.startsWith('/id/')
    ? ok({ id: identity, username: user.username, display_name: user.name, timezone: user.timeZone, ...common })
    : ok({ sub: identity, preferred_username: user.username, name: user.name, zoneinfo: user.timeZone, ...common });
}

export const userinfoRoutes: Route<Incoming>[] = [
  { method: 'GET', path: '/services/oauth2/userinfo', handle: userinfo, whenExpired: BAD_TOKEN },
  { method: 'GET', path: '/id/:org/:user', handle: userinfo },
];
