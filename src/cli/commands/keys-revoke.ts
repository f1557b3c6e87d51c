import { asUser } from '../../app/reins.ts';
import { revokeKey } from '../../server/auth/keys.ts';
import type { Invocation } from '../command.ts';

export async function run({ args: [id], settings, out }: Invocation<[string]>): Promise<number> {
  const key = await asUser(settings, ({ store, user }) => revokeKey(store, user, id));
  out.result(key, `Revoked ${key.id} (${key.name}). Within a second, no server accepts it.`);
  return 0;
}
