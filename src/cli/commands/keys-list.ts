import { asUser } from '../../app/reins.ts';
import { listKeys } from '../../server/auth/keys.ts';
import type { Invocation } from '../command.ts';
import { table } from '../text.ts';

const HEADINGS = ['Id', 'Name', 'User', 'Scopes', 'Agent', 'Status', 'Expires'];

export async function run({ options, settings, out }: Invocation<[], { everyone?: boolean }>): Promise<number> {
  const keys = await asUser(settings, ({ store, user }) => listKeys(store, user, options.everyone));
  const rows = keys.map(({ id, name, userId, scopes, agent = 'any', status, expiresAt }) => [
    id,
    name,
    userId,
    scopes.join(','),
    agent,
    status,
    expiresAt.slice(0, 10),
  ]);
  out.result(keys, keys.length > 0 ? table(HEADINGS, rows) : 'No keys. "reins keys create NAME" makes one.');
  return 0;
}
