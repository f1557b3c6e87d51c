import { TransformStream } from 'node:stream/web';
import type { FetchLike } from '@modelcontextprotocol/client';
import { Agent, fetch, Pool, type RequestInit } from 'undici';
import { ReinsError } from '../../core/errors.ts';
import { checkAddress, isOpened, publicLookup } from './addresses.ts';

export const MAX_REPLY_BYTES = 4 * 1024 * 1024;

/** The only way out to another server or to its authorization server, for one piece of work. */
export class Line {
  /** Aborted, with a `ReinsError`, once the replies together pass their limit. */
  readonly overflow = new AbortController();
  readonly #privateOrigins: string[];
  readonly #agent: Agent;
  #bytes = 0;

  constructor(privateOrigins: string[]) {
    this.#privateOrigins = privateOrigins;
    this.#agent = new Agent({
      factory: (origin, options) =>
        new Pool(origin, {
          ...options,
          connect: isOpened(new URL(origin), privateOrigins) ? {} : { lookup: publicLookup },
        }),
    });
  }

  readonly fetch: FetchLike = async (url, init) => {
    checkAddress(new URL(url), this.#privateOrigins);
    const request = { ...init, redirect: 'manual', dispatcher: this.#agent } as RequestInit;
    const reply = await fetch(url, request).catch((error) => {
      throw error.cause instanceof ReinsError ? error.cause : error;
    });
    const body = reply.body?.pipeThrough(this.#counter()) as ReadableStream | undefined;
    return new Response(body, { status: reply.status, headers: [...reply.headers] });
  };

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  /** Counts after decompression. */
  #counter(): TransformStream<Uint8Array, Uint8Array> {
    return new TransformStream({
      transform: (chunk, stream) => {
        this.#bytes += chunk.length;
        if (this.#bytes <= MAX_REPLY_BYTES) return stream.enqueue(chunk);
        const error = new ReinsError('tool', 'reply_too_large', 'The server sent more than 4 MB.', 'Ask it for less.');
        this.overflow.abort(error);
        stream.error(error);
      },
    });
  }
}
