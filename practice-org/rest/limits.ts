import { OrgError } from '../errors.ts';
import { DAILY_API_REQUESTS } from '../org.ts';
import { visibleObject } from '../records/session.ts';
import { type ApiRequest, ok, type Reply, type Route } from './route.ts';

function limits({ org, session }: ApiRequest): Reply {
  const { userPermissions } = session.user.permissions;
  if (!userPermissions.has('ViewSetup') && !userPermissions.has('CustomizeApplication')) {
    throw new OrgError('API_DISABLED_FOR_ORG', 'limits resource is not enabled', { status: 403 });
  }
  return ok({
    DailyApiRequests: { Max: DAILY_API_REQUESTS, Remaining: Math.max(0, DAILY_API_REQUESTS - org.apiRequests) },
  });
}

function recordCount({ org, session, query }: ApiRequest): Reply {
  const names = query.get('sObjects')?.split(',') ?? [...org.model.objects.keys()];
  const objects = names.flatMap((name) => visibleObject(session, name) ?? []);
  const counts = objects.map((object) => ({ count: org.store.table(object).rows.size, name: object.name }));
  return ok({ sObjects: counts.filter(({ count }) => count > 0) });
}

export const limitRoutes: Route[] = [
  { method: 'GET', path: '/limits', handle: limits },
  { method: 'GET', path: '/limits/recordCount', handle: recordCount },
];
