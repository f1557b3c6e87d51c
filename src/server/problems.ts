import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type Layer, type Problem, toProblem } from '../core/errors.ts';
import { DefinitionsError } from '../definitions/findings.ts';
import { OrgError } from '../salesforce/org.ts';
import type { Http } from './http.ts';
import { RateLimited } from './rates.ts';

const CODES_BY_STATUS: [ContentfulStatusCode, string[]][] = [
  [401, ['unauthenticated', 'not_signed_in', 'wrong_user']],
  [403, ['wrong_org']],
  [404, ['unknown_agent']],
  [409, ['version_conflict', 'digest_mismatch', 'conversation_busy', 'stopped']],
  [409, ['not_held', 'not_unknown', 'not_renewable', 'not_revisable']],
  [413, ['body_too_large', 'file_too_large']],
  [415, ['unsupported_media_type']],
  [421, ['wrong_host']],
  [422, ['invalid_definitions']],
  [429, ['rate_limited']],
  [503, ['database_unavailable', 'no_oauth_app', 'no_model', 'model_misconfigured']],
];
const BY_CODE = new Map(CODES_BY_STATUS.flatMap(([status, codes]) => codes.map((code) => [code, status] as const)));

const BY_LAYER: Record<Layer, ContentfulStatusCode> = {
  input: 400,
  agent: 403,
  policy: 403,
  salesforce: 422,
  tool: 422,
  model: 502,
  reins: 500,
};

export function statusOf(error: unknown, { code, layer }: Problem): ContentfulStatusCode {
  if (error instanceof OrgError) {
    if (error.status === 401) return 401;
    if (error.status === 0 || error.status >= 500) return 502;
  }
  return BY_CODE.get(code) ?? (code.endsWith('_not_found') ? 404 : BY_LAYER[layer]);
}

/** Every failure has this one shape. */
export function problemReply(error: unknown, c: Http): Response {
  // A client that hung up halfway through its body is no fault of ours, and nobody is left to tell.
  if (error === c.env.incoming.errored) return c.body(null, 400);
  const problem = toProblem(error);
  const status = statusOf(error, problem);
  if (status === 401) c.header('WWW-Authenticate', c.get('challenge')?.() ?? 'Bearer');
  if (error instanceof RateLimited) c.header('Retry-After', String(error.retryAfterSeconds));
  return c.json({ error: problem, ...(error instanceof DefinitionsError && { errors: error.errors }) }, status);
}
