import { type Clock, MINUTE } from '../core/clock.ts';
import { Cached } from './cache.ts';
import { OrgClient, type Timing, type Tokens } from './client.ts';
import { Describes } from './describes.ts';
import { orgAddress } from './http.ts';
import { loadMemberships, loadUser } from './identity.ts';
import type { Memberships, OrgConnection, OrgUser } from './org.ts';
import { queriesOf } from './queries.ts';

export interface ConnectOptions {
  url: string;
  tokens: Tokens;
  timing?: Partial<Timing>;
  clock?: Clock;
}

export interface Connection extends OrgConnection {
  soap: OrgClient['soap'];
}

/** Short, because Reins itself decides by these who is an admin and who may use an agent. */
const IDENTITY = { freshMs: MINUTE, usableMs: 5 * MINUTE };

/** One user's connection to an org, with their caches. Nothing is sent until it is used, and it needs no closing. */
export function connect({ url, tokens, timing, clock = Date.now }: ConnectOptions): Connection {
  const client = new OrgClient(orgAddress(url), tokens, timing);
  const describes = new Describes(client, clock);
  const user = new Cached<OrgUser>(IDENTITY, clock, (known, observe) => loadUser(client, known, observe));
  const memberships = new Cached<Memberships>(IDENTITY, clock, async (_, observe) =>
    loadMemberships(queriesOf(client, observe), (await user.get(observe)).id),
  );

  return {
    reader: (observe) => ({
      user: () => user.get(observe),
      memberships: () => memberships.get(observe),
      listObjects: () => describes.list(observe),
      describe: (object) => describes.describe(object, observe),
      get: (path) => client.read({ path }, observe),
      ...queriesOf(client, observe),
    }),
    send: (request, observe) => client.send(request, observe),
    soap: (path, envelope) => client.soap(path, envelope),
    apiUsage: () => client.apiUsage(),
  };
}
