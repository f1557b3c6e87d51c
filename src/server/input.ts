import type { z } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { ReinsError } from '../core/errors.ts';
import { exceedsNesting } from '../core/json.ts';
import type { Http } from './http.ts';
import type { Declaration } from './route.ts';

const MAX_BODY_BYTES = 1024 * 1024;
/** Room for a tool's arguments, which the gate lets nest 32 deep, inside any envelope. */
const MAX_NESTING = 40;
const FAULTS_SHOWN = 5;

const limitUnannounced = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge });

/** The parts of a request that its route declares, checked. Any body but a `stream` is held to the size limit. */
export async function readInput(c: Http, { params, query, headers, body }: Declaration): Promise<object> {
  const { headers: sent } = c.env.incoming;
  if (body !== 'stream') {
    if (Number(sent['content-length']) > MAX_BODY_BYTES) tooLarge();
    if (sent['transfer-encoding']) await limitUnannounced(c, async () => {});
  }
  return {
    params: params && checked('path', params, c.req.param()),
    query: query && checked('query', query, c.req.query()),
    headers: headers && checked('headers', headers, sent),
    body: typeof body === 'object' ? checked('body', body, await readJson(c)) : undefined,
  };
}

/** No body counts as an empty object. */
async function readJson(c: Http): Promise<unknown> {
  const text = await c.req.text();
  if (text === '') return {};
  if (!/^application\/json\s*(;|$)/i.test(c.env.incoming.headers['content-type'] ?? '')) {
    const next = 'Send it with "Content-Type: application/json".';
    throw new ReinsError('input', 'unsupported_media_type', 'The body must be JSON.', next);
  }
  const value = parseJson(text);
  if (exceedsNesting(value, MAX_NESTING)) throw invalid(`The body is nested more than ${MAX_NESTING} deep.`);
  return value;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw invalid('The body is not valid JSON.');
  }
}

function checked(part: string, schema: z.ZodType, value: unknown): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, FAULTS_SHOWN);
  throw invalid(faults.map(({ path, message }) => `${[part, ...path].join('.')}: ${message}.`.slice(0, 300)).join(' '));
}

function invalid(message: string): ReinsError {
  return new ReinsError('input', 'invalid_request', message, 'Correct it: /api/openapi.json describes each request.');
}

function tooLarge(): never {
  const next = 'Send less at once. A file goes to /api/files, which takes 200 MB.';
  throw new ReinsError('input', 'body_too_large', 'The body is larger than 1 MB.', next);
}
