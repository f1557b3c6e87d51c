import { ReinsError } from '../core/errors.ts';
import { isLoopback } from '../salesforce/http.ts';
import type { Http } from './http.ts';

/** Throws unless people can reach a server on `host` without their secrets crossing a network in the clear. */
export function checkAddress(host: string, publicUrl: string | undefined): void {
  const next =
    'Set REINS_PUBLIC_URL to the HTTPS address of a proxy in front of it, such as https://reins.example.com.';
  const refuse = (message: string): never => {
    throw new ReinsError('input', 'invalid_public_url', message, next);
  };
  const parsed = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
  if (publicUrl === undefined) {
    const bound = parsed(addressOf(host, 0));
    if (!bound || !isLoopback(bound)) refuse(`A server on ${host} can be reached from other machines.`);
    return;
  }
  const url = parsed(publicUrl);
  if (!url || url.href !== `${url.origin}/`) refuse('REINS_PUBLIC_URL must be an address with no path or password.');
  else if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    refuse('REINS_PUBLIC_URL must use HTTPS, unless it is a loopback address.');
  }
}

export function addressOf(host: string, port: number): string {
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The names that this server answers to, and the pages that may call it. */
export class Site {
  /** Where people reach it, with no slash at the end. */
  readonly url: string;
  readonly #hosts: Set<string>;
  readonly #origins: Set<string>;

  constructor(host: string, port: number, publicUrl: string | undefined) {
    const own = new URL(publicUrl ?? addressOf(host, port));
    const local = ['localhost', '127.0.0.1', '::1'].map((name) => new URL(addressOf(name, port)));
    this.url = own.origin;
    this.#hosts = new Set([own, ...local].map((url) => url.host));
    this.#origins = new Set([own, ...(isLoopback(own) ? local : [])].map((url) => url.origin));
  }

  owns(origin: string): boolean {
    return this.#origins.has(origin);
  }

  /** A page whose own name was pointed at this machine sends that name. */
  checkHost({ env }: Http): void {
    if (this.#hosts.has(env.incoming.headers.host?.toLowerCase() ?? '')) return;
    const next = 'Use the address in REINS_PUBLIC_URL. A proxy must pass the Host header on unchanged.';
    throw new ReinsError('policy', 'wrong_host', 'This server does not answer to that name.', next);
  }

  /** Another site may link here, and nothing more. */
  checkOrigin({ env }: Http): void {
    const { origin, 'sec-fetch-site': site, 'sec-fetch-mode': mode } = env.incoming.headers;
    const embedded = (site === 'cross-site' || site === 'same-site') && mode !== 'navigate';
    if (origin === undefined ? embedded : !this.#origins.has(origin)) throw foreignOrigin();
  }

  /** Reins speaks only HTTP, so under an HTTPS address there is a proxy, which adds the client to this header last. */
  clientOf({ env }: Http): string {
    const { headers, socket } = env.incoming;
    const forwarded = this.url.startsWith('https:') ? String(headers['x-forwarded-for'] ?? '') : '';
    return `address ${forwarded.split(',').at(-1)?.trim().slice(0, 64) || socket.remoteAddress}`;
  }
}

export function foreignOrigin(): ReinsError {
  const message = "The request did not come from one of this server's own pages.";
  return new ReinsError('policy', 'wrong_origin', message, 'Call the API from a program, with a key.');
}
