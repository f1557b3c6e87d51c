import { gunzipSync } from 'node:zlib';
import type { Dispatcher } from 'undici';
import Pool from 'undici/lib/dispatcher/pool.js';
import { SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';

export interface HttpRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string | Uint8Array | undefined;
}

export interface HttpReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/** No complete reply came. Unless `started`, no byte of the request left this process. */
export interface NoReply {
  status: 0;
  started: boolean;
  timedOut: boolean;
  /** The system's code, such as ECONNREFUSED. */
  cause: string;
}

const MAX_REPLY_BYTES = 256 * 1024 * 1024;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

const pools = new Map<string, Pool>();

export function isLoopback(url: URL): boolean {
  return LOOPBACK.test(url.hostname);
}

/** Refuses an address to which a token could not travel safely. */
export function orgAddress(url: string): URL {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (address?.protocol === 'https:' || (address?.protocol === 'http:' && isLoopback(address))) return address;
  throw new ReinsError(
    'input',
    'invalid_org_url',
    "The org's address must start with https://. Plain HTTP is for loopback only.",
    "Use the org's My Domain address, such as https://example.my.salesforce.com.",
  );
}

/** Idle sockets do not keep the process alive, so a pool needs no closing. */
function poolFor(origin: string): Pool {
  let pool = pools.get(origin);
  if (!pool) {
    pool = new Pool(origin, { connections: 256, keepAliveTimeout: 30 * SECOND, headersTimeout: 0, bodyTimeout: 0 });
    pools.set(origin, pool);
  }
  return pool;
}

/** One attempt, within one deadline from connecting to the last byte. It never throws, retries or follows a redirect. */
export function exchange(origin: string, request: HttpRequest, timeoutMs: number): Promise<HttpReply | NoReply> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let head: Omit<HttpReply, 'text'> = { status: 0, headers: {} };
    let running: Dispatcher.DispatchController | undefined;
    let givenUp = false;

    const giveUp = (cause: string, timedOut = false): void => {
      if (givenUp) return;
      givenUp = true;
      clearTimeout(deadline);
      resolve({ status: 0, started: running !== undefined, timedOut, cause });
      running?.abort(new Error(cause));
    };
    const deadline = setTimeout(giveUp, timeoutMs, 'timeout', true);

    // Marked as not idempotent whatever its method, so that undici never sends it again by itself.
    poolFor(origin).dispatch(
      { ...request, body: request.body ?? null, idempotent: false },
      {
        onRequestStart(controller) {
          // A request that was reported as never sent must not go out once a connection turns up.
          if (givenUp) controller.abort(new Error('timeout'));
          else running = controller;
        },
        onResponseStart(_, status, headers) {
          head = { status, headers };
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          if (size > MAX_REPLY_BYTES) giveUp('reply too large');
          else chunks.push(chunk);
        },
        onResponseEnd() {
          clearTimeout(deadline);
          try {
            resolve({ ...head, text: decode(Buffer.concat(chunks), head.headers) });
          } catch {
            giveUp('unreadable reply');
          }
        },
        onResponseError(_, error) {
          giveUp((error as NodeJS.ErrnoException).code ?? 'connection failed');
        },
      },
    );
  });
}

function decode(bytes: Buffer, headers: HttpReply['headers']): string {
  const zipped = bytes.length > 0 && headers['content-encoding'] === 'gzip';
  return (zipped ? gunzipSync(bytes, { maxOutputLength: MAX_REPLY_BYTES }) : bytes).toString();
}
