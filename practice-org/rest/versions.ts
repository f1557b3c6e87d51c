import { type Incoming, ok, type Route } from './route.ts';
import { NEWEST_VERSION, OLDEST_VERSION } from './router.ts';

/** Salesforce has three releases a year; version 32.0 was Winter '15. */
function describeVersion(major: number): { label: string; url: string; version: string } {
  const label = `${['Spring', 'Summer', 'Winter'][major % 3]} '${15 + Math.floor((major - 32) / 3)}`;
  return { label, url: `/services/data/v${major}.0`, version: `${major}.0` };
}

export const versionRoutes: Route<Incoming>[] = [
  {
    method: 'GET',
    path: '/services/data',
    handle: () =>
      ok(
        Array.from({ length: NEWEST_VERSION - OLDEST_VERSION + 1 }, (_, index) =>
          describeVersion(OLDEST_VERSION + index),
        ),
      ),
  },
];

export const resourceRoutes: Route[] = [
  {
    method: 'GET',
    path: '',
    handle: ({ path, origin, org, session }) =>
      ok({
        ...Object.fromEntries(
          ['sobjects', 'query', 'queryAll', 'composite', 'limits'].map((name) => [name, `${path}/${name}`]),
        ),
        identity: `${origin}/id/${org.model.orgId}/${session.user.id}`,
      }),
  },
];
