import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { SECOND } from '../../core/clock.ts';
import type { Site } from '../site.ts';

/** A cookie that scripts cannot read, and that other sites send only by a link that a person follows. */
export class Cookie {
  readonly #name: string;
  readonly #secure: boolean;

  constructor({ url }: Site, purpose: string) {
    const { protocol, port } = new URL(url);
    this.#secure = protocol === 'https:';
    // The prefix keeps a sibling domain from planting it. On loopback, servers on all ports share their cookies.
    this.#name = this.#secure ? `__Host-reins-${purpose}` : `reins-${purpose}-${port}`;
  }

  read(c: Context): string | undefined {
    return getCookie(c, this.#name) || undefined;
  }

  write(c: Context, value: string, lifetimeMs: number): void {
    const maxAge = lifetimeMs / SECOND;
    setCookie(c, this.#name, value, { httpOnly: true, sameSite: 'Lax', secure: this.#secure, path: '/', maxAge });
  }

  clear(c: Context): void {
    this.write(c, '', 0);
  }
}
