import assert from 'node:assert/strict';
import { Pool } from 'undici';
import type { Bench } from '../frame/scenario.ts';

/** Kept-alive connections to one server. Any status but 2xx throws. */
export class Http {
  readonly url: string;
  readonly #pool: Pool;
  readonly headers: Record<string, string>;

  constructor(bench: Bench, url: string, token?: string) {
    this.url = url;
    this.#pool = new Pool(url, { headersTimeout: 0, bodyTimeout: 0 });
    this.headers = token ? { authorization: `Bearer ${token}` } : {};
    bench.defer(() => this.#pool.destroy());
  }

  /** A GET without a body, and a POST with one. Bytes go as they are, and anything else as JSON. */
  async text(path: string, body?: object, headers?: Record<string, string>): Promise<string> {
    const isJson = body !== undefined && !(body instanceof Uint8Array);
    const reply = await this.#pool.request({
      path,
      method: body ? 'POST' : 'GET',
      headers: { ...this.headers, ...(isJson && { 'content-type': 'application/json' }), ...headers },
      body: isJson ? JSON.stringify(body) : (body as Uint8Array | undefined),
    });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) assert.fail(`${path} answered ${reply.statusCode}: ${text.slice(0, 500)}`);
    return text;
  }

  async json<T>(path: string, body?: object): Promise<T> {
    return JSON.parse(await this.text(path, body));
  }
}
