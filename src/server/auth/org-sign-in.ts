import { html } from 'hono/html';
import { MINUTE } from '../../core/clock.ts';
import { ReinsError, toProblem } from '../../core/errors.ts';
import { sha256 } from '../../core/json.ts';
import type { Http } from '../http.ts';
import { page } from '../page.ts';
import { statusOf } from '../problems.ts';
import type { Services } from '../services.ts';
import { enter } from './browser.ts';
import { Cookie } from './cookies.ts';
import { openSession } from './sessions.ts';

const SIGN_IN_MS = 15 * MINUTE;

/** The browser keeps what a sign-in needs to finish, so that any node can. Each tab's has a name of its own. */
function pendingCookie({ site }: Services, state: string): Cookie {
  return new Cookie(site, `login-${sha256(state).slice(0, 12)}`);
}

/** Salesforce takes a callback without HTTPS only under the name localhost. */
function callbackOf({ site, env }: Services): URL {
  const url = new URL('/auth/callback', site.url);
  if (!env.REINS_PUBLIC_URL?.trim()) url.hostname = 'localhost';
  return url;
}

export async function begin(c: Http, services: Services, next: string): Promise<Response> {
  const { url, state, verifier } = await services.signIns.begin({ redirectUri: callbackOf(services).href });
  pendingCookie(services, state).write(c, `${verifier} ${next}`, SIGN_IN_MS);
  return c.redirect(url, 303);
}

export async function complete(c: Http, services: Services, state: string): Promise<Response> {
  const { site, signIns, store } = services;
  const cookie = pendingCookie(services, state);
  const [callback, { host, search }] = [callbackOf(services), new URL(c.req.url)];
  const [verifier, ...next] = cookie.read(c)?.split(' ') ?? [];
  if (!verifier) {
    // One that began at the server's numeric address left its cookie there.
    if (host === callback.host && callback.origin !== site.url) {
      return c.redirect(site.url + callback.pathname + search, 303);
    }
    const message = 'This sign-in was not started in this browser, or took too long.';
    throw new ReinsError('input', 'sign_in_mismatch', message, 'Start it again.');
  }
  cookie.clear(c);
  const user = await signIns.complete({ callbackUrl: callback.href + search, state, verifier });
  return enter(c, services, await openSession(store, user.id), next.join(' '));
}

/** A person reads this one, so it is a page. */
export function failed(c: Http, error: unknown): Promise<Response> {
  const problem = toProblem(error);
  const content = html`<p>${problem.message}</p><p>${problem.next}</p><p><a href="/auth/login">Try again</a></p>`;
  return page(c, 'You are not signed in', content, statusOf(error, problem));
}
