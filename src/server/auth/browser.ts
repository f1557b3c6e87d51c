import { ReinsError } from '../../core/errors.ts';
import type { Http } from '../http.ts';
import type { Services } from '../services.ts';
import { revokeAllKeys } from './keys.ts';
import { endAllSessions, endSession, LIFETIME_MS } from './sessions.ts';

/** Gives the browser a session in place of any that it had, and sends it on. */
export async function enter(c: Http, services: Services, secret: string, next: string): Promise<Response> {
  await leave(c, services);
  services.sessionCookie.write(c, secret, LIFETIME_MS.session);
  return c.redirect(ownPath(next, services.site.url), 303);
}

export async function leave(c: Http, { store, credentials, sessionCookie }: Services): Promise<void> {
  const secret = sessionCookie.read(c);
  if (!secret) return;
  await endSession(store, secret);
  credentials.forget();
}

export async function leaveEverywhere(
  c: Http,
  { store, signIns, credentials, sessionCookie }: Services,
): Promise<void> {
  const session = await credentials.ofSession(sessionCookie.read(c) ?? '');
  if (!session) {
    throw new ReinsError('policy', 'unauthenticated', 'Your session has ended, so nothing else was.', 'Sign in first.');
  }
  await Promise.all([endAllSessions(store, session.userId), revokeAllKeys(store, session.userId)]);
  credentials.forget();
  await signIns.signOut(session.userId);
}

/** Where to go after signing in, which is never another site. */
function ownPath(next: string, origin: string): string {
  const url = URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.origin === origin ? url.pathname.replace(/^\/*/, '/') + url.search + url.hash : '/';
}
