import { z } from '@hono/zod-openapi';
import { credentialOf, requireOwnPage } from '../auth/access.ts';
import { issueTicket } from '../auth/sessions.ts';
import { type Route, route } from '../route.ts';
import { text } from '../schemas/common.ts';

const demoUser = z.object({ id: text, name: text, role: text });
type DemoUser = z.output<typeof demoUser>;

const showSession = {
  method: 'get',
  path: '/api/session',
  summary: 'Whether this request is signed in',
  access: 'anyone',
  reply: z.object({ signedIn: z.boolean(), demoUsers: z.array(demoUser).describe('Empty outside "reins demo"') }),
} as const;

function sessionRoute(demoUsers: DemoUser[]): Route<typeof showSession> {
  return route(showSession, async ({ c }, services) => ({
    signedIn: (await credentialOf(services, c)) !== undefined,
    demoUsers,
  }));
}

export const sessionRoutes = { getSession: sessionRoute([]) };

/** Lets whoever reaches the server be any of `users`. Only the demo mounts these, for its own practice org. */
export function demoRoutes(users: DemoUser[]): Record<string, Route> {
  const ids = Object.fromEntries(users.map(({ role, id }) => [role, id]));
  return {
    getSession: sessionRoute(users),
    signInToDemo: route(
      {
        method: 'post',
        path: '/auth/demo',
        summary: "Sign in as one of the demo's users",
        access: 'anyone',
        query: z.object({ role: z.enum(Object.keys(ids)), next: text.default('/') }),
        reply: { description: 'On to a fresh sign-in link, with the same method' },
      },
      async ({ c, query: { role, next } }, { store }) => {
        requireOwnPage(c);
        const ticket = await issueTicket(store, ids[role] as string);
        return c.redirect(`/auth/link?${new URLSearchParams({ ticket, next })}`, 307);
      },
    ),
  };
}
