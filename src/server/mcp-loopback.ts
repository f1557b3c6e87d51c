import { z } from '@hono/zod-openapi';
import { html } from 'hono/html';
import type { Reins } from '../app/reins.ts';
import { requireOwnPage } from './auth/access.ts';
import { page } from './page.ts';
import { Rates } from './rates.ts';
import { route } from './route.ts';
import { type RunningServer, startServer } from './server.ts';

const WINDOWS_PER_MINUTE = 5;

const signIn = {
  path: '/auth/login',
  access: 'anyone',
  query: z.object({ next: z.string().max(2000).default('/') }),
  reply: { mediaType: 'text/html', description: 'A page' },
} as const;

/**
 * The server behind a link from `reins mcp`. Salesforce cannot send a browser back to a port chosen at random, so here
 * a person signs in by being at this desktop: `deliver` opens their sign-in link there. Whoever merely asks for it, as
 * a model with the approval link could, never sees it.
 */
export async function startLoopbackServer(
  reins: Reins,
  userId: string,
  deliver: (link: string) => Promise<void>,
): Promise<RunningServer> {
  const windows = new Rates(WINDOWS_PER_MINUTE, reins.store.clock);
  const routes = {
    beginSignIn: route({ ...signIn, method: 'get', summary: 'Offer to open a signed-in window' }, ({ c }) => {
      const content = html`<p>A link alone cannot approve anything. Reins will open a signed-in window on this desktop,
which only you can see.</p><form method="post"><button autofocus>Open the window</button></form>`;
      return page(c, 'Show that it is you', content);
    }),
    openSignedIn: route({ ...signIn, method: 'post', summary: 'Open a signed-in window' }, async ({ c, query }) => {
      requireOwnPage(c);
      windows.count(userId);
      await deliver(await server.signInLink(userId, query.next));
      const content = html`<p>If none appeared, decide in a terminal: <code>reins calls</code> lists what is held.</p>`;
      return page(c, 'Go on in the new window', content);
    }),
  };
  const server: RunningServer = await startServer(reins, { routes, unlisted: true });
  return server;
}
