import { z } from '@hono/zod-openapi';
import { html } from 'hono/html';
import { requireOwnPage } from '../auth/access.ts';
import { endSession, LIFETIME_MS, redeemTicket } from '../auth/sessions.ts';
import { page } from '../page.ts';
import { route } from '../route.ts';
import { name, text } from '../schemas/common.ts';
import type { Http, Services } from '../services.ts';

const next = text.max(2000).default('/');
const link = z.object({ ticket: name, next });
const onward = { status: 303, description: 'On to the next page' } as const;

export const signInRoutes = {
  showSignInLink: route(
    {
      method: 'get',
      path: '/auth/link',
      summary: 'Where a sign-in link leads. Only the button uses it up, so a preview of the link does not',
      access: 'anyone',
      query: link,
      reply: { mediaType: 'text/html', description: 'A button' },
    },
    ({ c }) => page(c, 'Sign in to Reins', html`<form method="post"><button autofocus>Continue</button></form>`),
  ),

  useSignInLink: route(
    { method: 'post', path: '/auth/link', summary: 'Use a sign-in link', access: 'anyone', query: link, reply: onward },
    async ({ c, query }, services) => {
      requireOwnPage(c);
      const secret = await redeemTicket(services.store, query.ticket);
      if (secret) return enter(c, services, secret, query.next);
      return page(c, 'This link no longer works', html`<p>It works once, for 15 minutes. Make a new one.</p>`, 401);
    },
  ),

  signOut: route(
    {
      method: 'post',
      path: '/auth/logout',
      summary: "End this browser's session. It needs no org",
      access: 'anyone',
      reply: z.object({}),
    },
    async ({ c }, services) => {
      requireOwnPage(c);
      await leave(c, services);
      services.sessionCookie.clear(c);
      return {};
    },
  ),
};

async function enter(c: Http, services: Services, secret: string, next: string): Promise<Response> {
  await leave(c, services);
  services.sessionCookie.write(c, secret, LIFETIME_MS.session);
  return c.redirect(ownPath(next, services.site.url), 303);
}

async function leave(c: Http, { store, credentials, sessionCookie }: Services): Promise<void> {
  const secret = sessionCookie.read(c);
  if (!secret) return;
  await endSession(store, secret);
  credentials.forget();
}

/** Where to go after signing in, which is never another site. */
function ownPath(next: string, origin: string): string {
  const url = URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.origin === origin ? url.pathname.replace(/^\/*/, '/') + url.search + url.hash : '/';
}
