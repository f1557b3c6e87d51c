import { hc } from 'hono/client';
import type { Api, Failure } from '../../../src/server/api-types.ts';
import { t } from '../i18n/i18n.ts';

export type { ReplyOf } from '../../../src/server/api-types.ts';
export type Problem = Failure['error'];

/** A reply that was not `ok`. Its status is 0 when none came. */
export class ApiError extends Error {
  readonly status: number;
  readonly failure: Failure;

  constructor(status: number, failure: Failure) {
    super(failure.error.message);
    this.status = status;
    this.failure = failure;
  }
}

/** As `fetch`, but every failure is thrown as an `ApiError`. */
export async function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const reply = await fetch(input, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : unreachable(0);
  });
  if (reply.ok) return reply;
  // A proxy in between answers in words of its own.
  const failure: Partial<Failure> | undefined = await reply.json().catch(() => undefined);
  throw failure?.error?.message ? new ApiError(reply.status, failure as Failure) : unreachable(reply.status);
}

/** The server's routes, checked by the compiler: `api.calls[':id'].$get({ param: { id } })`. */
export const { api } = hc<Api>('/', { fetch: request });

/** The body of a reply: `json(api.stops.$get())`. */
export async function json<T>(reply: Promise<{ json(): Promise<T> }>): Promise<T> {
  return (await reply).json();
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.failure.error;
  return { code: 'console_error', layer: 'reins', message: t('This page met an error.'), next: t('Reload the page.') };
}

function unreachable(status: number): ApiError {
  const [message, next] = [t('Reins did not answer.'), t('Check your connection, then try again.')];
  return new ApiError(status, { error: { code: 'unreachable', layer: 'reins', message, next } });
}
