import { sentEmails } from '../actions/email.ts';
import { notFound, OrgError } from '../errors.ts';
import { grantsOf } from '../oauth/grants.ts';
import { type Incoming, jsonBody, ok, type Reply, type Route } from '../rest/route.ts';
import { findRoute } from '../rest/router.ts';
import { bearerOf } from '../rest/userinfo.ts';
import { checkFault } from './faults.ts';
import { INVALID_SESSION, type Service } from './service.ts';

type ControlRequest = Incoming & { service: Service };

function addFault(request: ControlRequest): Reply {
  const fault = jsonBody(request);
  checkFault(fault);
  request.service.fault(fault);
  return { status: 204 };
}

function expireTokens({ org }: ControlRequest): Reply {
  grantsOf(org).expireAccessTokens();
  return { status: 204 };
}

function reset({ service }: ControlRequest): Reply {
  service.reset();
  return { status: 204 };
}

const CONTROL_ROUTES: Route<ControlRequest>[] = [
  { method: 'GET', path: '/practice/ledger', handle: ({ org }) => ok(org.ledger) },
  { method: 'GET', path: '/practice/outbox', handle: ({ org }) => ok(sentEmails(org.ledger)) },
  { method: 'GET', path: '/practice/requests', handle: ({ service }) => ok(service.requests()) },
  { method: 'POST', path: '/practice/faults', handle: addFault },
  { method: 'POST', path: '/practice/expire-tokens', handle: expireTokens },
  { method: 'POST', path: '/practice/reset', handle: reset },
];

/** Lets a test in another process steer the org. These requests meet no fault and are not logged. */
export function control(service: Service, incoming: Incoming): Reply {
  const user = bearerOf(incoming);
  if (!user) throw INVALID_SESSION;
  if (user.key !== 'admin')
    throw new OrgError('INSUFFICIENT_ACCESS', "Use the admin's token under /practice/", { status: 403 });
  const match = findRoute(CONTROL_ROUTES, incoming.method, incoming.path);
  if (!match) throw notFound();
  return match.route.handle({ ...incoming, service });
}
