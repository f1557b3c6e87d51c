import { z } from '@hono/zod-openapi';
import { html } from 'hono/html';
import { requireOwnPage } from '../auth/access.ts';
import { enter, leave, leaveEverywhere } from '../auth/browser.ts';
import { begin, complete, failed } from '../auth/org-sign-in.ts';
import { redeemTicket } from '../auth/sessions.ts';
import { page } from '../page.ts';
import { route } from '../route.ts';
import { name, text } from '../schemas/common.ts';

const next = text.max(2000).default('/');
const link = z.object({ ticket: name, next });
const onward = { status: 303, description: 'On to the next page' } as const;

export const signInRoutes = {
  beginSignIn: route(
    {
      method: 'get',
      path: '/auth/login',
      summary: 'Sign in with Salesforce, and come back to `next`',
      access: 'anyone',
      query: z.object({ next }),
      reply: onward,
    },
    ({ c, query }, services) => begin(c, services, query.next).catch((error) => failed(c, error)),
  ),

  completeSignIn: route(
    {
      method: 'get',
      path: '/auth/callback',
      summary: 'Where Salesforce sends the browser back to',
      access: 'anyone',
      query: z.object({ state: text.default('') }),
      reply: onward,
    },
    ({ c, query }, services) => complete(c, services, query.state).catch((error) => failed(c, error)),
  ),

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
      body: z.strictObject({ everywhere: z.boolean().optional().describe('Also all your sessions, keys and grant') }),
      reply: z.object({}),
    },
    async ({ c, body }, services) => {
      requireOwnPage(c);
      if (body.everywhere) await leaveEverywhere(c, services);
      await leave(c, services);
      services.sessionCookie.clear(c);
      return {};
    },
  ),
};
