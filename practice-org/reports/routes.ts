import { notFound, OrgError } from '../errors.ts';
import { parseId } from '../records/formats.ts';
import { visibleObject } from '../records/session.ts';
import { type ApiRequest, ok, type Reply, type Route } from '../rest/route.ts';
import type { Report } from '../schema/automation.ts';
import { asSeenBy, describeReport, runReport } from './run.ts';

function reportInPath({ org, session }: ApiRequest, id: string): Report {
  const report = org.model.reports.find((each) => each.id === parseId(id));
  if (!report) throw notFound("The data you're trying to access is unavailable.");
  if (!visibleObject(session, report.object.name)) {
    throw new OrgError('FORBIDDEN', "You don't have sufficient privileges to perform this operation.", { status: 403 });
  }
  return asSeenBy(session, report);
}

function links({ version }: ApiRequest, { id, name }: Report): object {
  const url = `/services/data/v${version}/analytics/reports/${id}`;
  return { id, name, url, describeUrl: `${url}/describe` };
}

function list(request: ApiRequest): Reply {
  const runnable = request.org.model.reports.filter(({ object }) => visibleObject(request.session, object.name));
  return ok(runnable.map((report) => links(request, report)));
}

function run(request: ApiRequest, id: string): Reply {
  const report = reportInPath(request, id);
  const attributes = { type: 'Report', reportId: report.id, reportName: report.name };
  return ok({ attributes, ...runReport(request.session, report, request.query.get('includeDetails') === 'true') });
}

export const reportRoutes: Route[] = [
  { method: 'GET', path: '/analytics/reports', handle: list },
  { method: 'GET', path: '/analytics/reports/:id', handle: run },
  {
    method: 'GET',
    path: '/analytics/reports/:id/describe',
    handle: (request, id) => ok(describeReport(reportInPath(request, id))),
  },
];
