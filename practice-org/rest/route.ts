import { notFound, OrgError } from '../errors.ts';
import type { Org } from '../org.ts';
import { isJsonObject } from '../records/input.ts';
import { type Session, visibleObject } from '../records/session.ts';
import type { OrgUser, SObject } from '../schema/model.ts';

/** A request as it arrived, before anyone is signed in. */
export interface Incoming {
  org: Org;
  /** The org's own address, such as `http://127.0.0.1:4100`. */
  origin: string;
  method: string;
  /** Without the query string, doubled slashes or a trailing one. */
  path: string;
  query: URLSearchParams;
  /** By lower-case name. */
  headers: Readonly<Record<string, string | undefined>>;
  body: Buffer;
}

/** A request under `/services/data/vNN.0` with a valid token. */
export interface ApiRequest extends Incoming {
  session: Session;
  /** As `66.0`. */
  version: string;
  /** What follows the version in `path`. */
  resource: string;
}

export interface Reply {
  status: number;
  /** Sent as JSON, unless it is a string or a buffer. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Marks a 200 in which some rows failed, for an all-or-none Composite around it. */
  hasFailures?: boolean;
}

/**
 * One method on one path. A `:name` in the path matches a segment, and `handle` gets those segments, decoded, in order.
 * Handlers are synchronous, which makes each request one transaction: if one throws, its writes are taken back.
 */
export interface Route<Request = ApiRequest> {
  method: 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';
  path: string;
  handle(request: Request, ...segments: string[]): Reply;
  /** For a POST that may only read, so that faults aimed at writes pass it by. */
  readsOnly?(request: Request): boolean;
  /** For an open route whose token is not in the Authorization header: who is calling, for the ledger. */
  callerOf?(request: Request): OrgUser | undefined;
  /** For an open route that the `expired-token` fault applies to: its answer to a dead token. */
  whenExpired?: Reply;
}

export function ok(body: unknown): Reply {
  return { status: 200, body };
}

export function errorReply({ status, message, errorCode, fields, extra }: OrgError): Reply {
  return { status, body: [{ message, errorCode, fields, ...extra }] };
}

export function badJson(message: string): OrgError {
  return new OrgError('JSON_PARSER_ERROR', message);
}

/** The request's body, which must be a JSON object. */
export function jsonBody({ body, headers }: Incoming): Record<string, unknown> {
  if (body.length === 0) throw badJson('The HTTP entity body is required, but this request has no entity body.');
  const type = headers['content-type'] ?? 'application/json';
  if (!/^application\/json\b/i.test(type)) {
    throw new OrgError('UNSUPPORTED_MEDIA_TYPE', `MediaType of '${type}' is not supported by this resource`, {
      status: 415,
    });
  }
  let json: unknown;
  try {
    json = JSON.parse(body.toString());
  } catch (error) {
    throw badJson(error instanceof Error ? error.message : String(error));
  }
  if (!isJsonObject(json)) throw badJson('The request body must be a JSON object');
  return json;
}

/** The object that a path names. */
export function objectInPath({ session }: ApiRequest, name: string): SObject {
  const object = visibleObject(session, name);
  if (!object) throw notFound();
  return object;
}
