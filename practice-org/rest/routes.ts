import { actionRoutes } from '../actions/routes.ts';
import { bulkRoutes } from '../bulk/routes.ts';
import { retrieveRoutes } from '../deploy/retrieve.ts';
import { deployRoutes } from '../deploy/routes.ts';
import { oauthRoutes } from '../oauth/routes.ts';
import { reportRoutes } from '../reports/routes.ts';
import { approvalRoutes } from '../rules/approvals.ts';
import { searchRoutes } from '../search/routes.ts';
import { soapRoutes } from '../soap/undelete.ts';
import { collectionRoutes } from './collections.ts';
import { compositeRoutes } from './composite.ts';
import { describeRoutes } from './describe.ts';
import { limitRoutes } from './limits.ts';
import { picklistRoutes } from './picklists.ts';
import { queryRoutes } from './query.ts';
import type { Incoming, Route } from './route.ts';
import { sobjectRoutes } from './sobjects.ts';
import { userinfoRoutes } from './userinfo.ts';
import { resourceRoutes, versionRoutes } from './versions.ts';

/** What a Composite request may hold. */
const SUBREQUEST_ROUTES = [...queryRoutes, ...describeRoutes, ...sobjectRoutes, ...collectionRoutes];

/** Paths under `/services/data/vNN.0`. They need a token and count against the quota. The first match wins. */
export const DATA_ROUTES: Route[] = [
  ...SUBREQUEST_ROUTES,
  ...compositeRoutes(SUBREQUEST_ROUTES),
  ...limitRoutes,
  ...resourceRoutes,
  ...searchRoutes,
  ...picklistRoutes,
  ...reportRoutes,
  ...actionRoutes,
  ...approvalRoutes,
  ...bulkRoutes,
  ...deployRoutes,
];

/** Whole paths, whose handlers check the caller themselves. */
export const OPEN_ROUTES: Route<Incoming>[] = [
  ...versionRoutes,
  ...userinfoRoutes,
  ...oauthRoutes,
  ...soapRoutes,
  ...retrieveRoutes,
];
