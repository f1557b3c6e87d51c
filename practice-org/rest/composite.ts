import { notFound, OrgError } from '../errors.ts';
import { isJsonObject } from '../records/input.ts';
import { type ApiRequest, badJson, errorReply, jsonBody, ok, type Reply, type Route } from './route.ts';
import { findRoute, parseDataPath, parseTarget, replyOrRefusal } from './router.ts';

const MAX_SUBREQUESTS = 25;
const MAX_QUERIES_AND_COLLECTIONS = 5;
const QUERY_OR_COLLECTION = /^\/services\/data\/[^/]+\/(query|composite\/sobjects)/;
const REFERENCE = /@\{([^{}]*)\}/g;

interface Subrequest {
  method: string;
  url: string;
  referenceId: string;
  body: unknown;
  headers: Record<string, string>;
}

/** The Composite resource, whose subrequests go to `routes`. */
export function compositeRoutes(routes: Route[]): Route[] {
  return [{ method: 'POST', path: '/composite', handle: (request) => composite(request, routes), readsOnly }];
}

function readsOnly(request: ApiRequest): boolean {
  return readSubrequests(jsonBody(request)).every(
    ({ method, url }) => method === 'GET' || (method === 'POST' && /\/composite\/sobjects\/\w+/.test(url)),
  );
}

function composite(request: ApiRequest, routes: Route[]): Reply {
  const json = jsonBody(request);
  const subrequests = readSubrequests(json);
  const savepoint = request.org.store.savepoint();
  const replies = new Map<string, Reply>();
  for (const subrequest of subrequests) {
    const reply = replyOrRefusal(request, () => run(request, routes, subrequest, replies));
    if (json.allOrNone === true && (isFailure(reply) || reply.hasFailures)) {
      request.org.store.rollBack(savepoint);
      const rolledBack = errorReply(
        halted('The transaction was rolled back since another operation in the same transaction failed.'),
      );
      return respond(subrequests.map((other) => [other.referenceId, other === subrequest ? reply : rolledBack]));
    }
    replies.set(subrequest.referenceId, reply);
  }
  return respond([...replies]);
}

function isFailure({ status }: Reply): boolean {
  return status >= 400 || status === 300;
}

function respond(replies: [string, Reply][]): Reply {
  const compositeResponse = replies.map(([referenceId, { body = null, headers = {}, status }]) => ({
    body,
    httpHeaders: headers,
    httpStatusCode: status,
    referenceId,
  }));
  return ok({ compositeResponse });
}

function readSubrequests({ compositeRequest }: Record<string, unknown>): Subrequest[] {
  if (!Array.isArray(compositeRequest) || compositeRequest.length === 0)
    throw badJson('compositeRequest must be an array of subrequests');
  const subrequests = compositeRequest.map(readSubrequest);
  if (subrequests.length > MAX_SUBREQUESTS) {
    throw new OrgError('LIMIT_EXCEEDED', `Limit of ${MAX_SUBREQUESTS} subrequests in a composite request exceeded`);
  }
  if (subrequests.filter(({ url }) => QUERY_OR_COLLECTION.test(url)).length > MAX_QUERIES_AND_COLLECTIONS) {
    throw new OrgError(
      'LIMIT_EXCEEDED',
      `Limit of ${MAX_QUERIES_AND_COLLECTIONS} query or sObject Collections subrequests exceeded`,
    );
  }
  if (new Set(subrequests.map(({ referenceId }) => referenceId)).size < subrequests.length) {
    throw badJson('Duplicate referenceId in the composite request');
  }
  return subrequests;
}

function readSubrequest(json: unknown): Subrequest {
  const { method, url, referenceId, body, httpHeaders } = isJsonObject(json) ? json : {};
  if (typeof method !== 'string' || typeof url !== 'string' || typeof referenceId !== 'string') {
    throw badJson('Each subrequest needs a method, a url and a referenceId');
  }
  if (!/^[a-z0-9]\w*$/i.test(referenceId)) {
    throw badJson(
      `Provided referenceId ('${referenceId}') must start with a letter or a number, and can contain only letters, numbers and underscores`,
    );
  }
  const entries = Object.entries(isJsonObject(httpHeaders) ? httpHeaders : {});
  const headers = Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value)]));
  const reserved = ['accept', 'authorization', 'content-type'].find((name) => name in headers);
  if (reserved) throw new OrgError('INVALID_HEADER_TYPE', `A subrequest cannot set the ${reserved} header`);
  return { method, url, referenceId, body, headers };
}

function run(outer: ApiRequest, routes: Route[], subrequest: Subrequest, earlier: Map<string, Reply>): Reply {
  const fill = (text: string): string => text.replace(REFERENCE, (_, reference: string) => lookUp(reference, earlier));
  const target = parseTarget(fill(subrequest.url));
  const body = JSON.stringify(subrequest.body, (_, value) => (typeof value === 'string' ? fill(value) : value)) ?? '';
  // A subrequest has only its own headers: one that needs Sforce-Auto-Assign must carry it.
  const { method, headers } = subrequest;
  const session = { ...outer.session, headers };
  const request = {
    ...outer,
    ...target,
    ...parseDataPath(target.path),
    method,
    headers,
    session,
    body: Buffer.from(body),
  };
  const match = findRoute(routes, method, request.resource);
  if (!match) throw notFound();
  return match.route.handle(request, ...match.segments);
}

/** Follows a reference such as `contacts.records[0].Id` into an earlier reply. */
function lookUp(reference: string, earlier: Map<string, Reply>): string {
  const [referenceId = '', ...steps] = reference.split(/[.[\]]+/).filter(Boolean);
  const reply = earlier.get(referenceId);
  let value = reply && !isFailure(reply) ? reply.body : undefined;
  for (const step of steps)
    value = typeof value === 'object' && value && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;
  if (value === undefined || typeof value === 'object') {
    throw halted(`Invalid reference specified. No value for ${reference} found in ${referenceId}.`);
  }
  return String(value);
}

function halted(message: string): OrgError {
  return new OrgError('PROCESSING_HALTED', message);
}
