import { asUser } from '../../app/reins.ts';
import { createKey, KEY_DAYS, SCOPES } from '../../server/auth/keys.ts';
import type { Invocation } from '../command.ts';
import { oneOf, wholeNumber } from '../options.ts';

interface Options {
  scopes?: string;
  agent?: string;
  days?: string;
}

export async function run({ args: [name], options, settings, out }: Invocation<[string], Options>): Promise<number> {
  const scopes = options.scopes?.split(',').map((scope) => oneOf('--scopes', scope.trim(), SCOPES));
  const days = wholeNumber('--days', options.days, 1, KEY_DAYS.most);
  const key = await asUser(settings, (reins) =>
    createKey(reins, reins.user, { name, scopes, agent: options.agent, days }),
  );
  out.result(key, key.secret);
  const facts = `The key ${key.id} acts as you until ${key.expiresAt.slice(0, 10)}, with the scope ${key.scopes.join(', ')}.`;
  if (!out.json) out.note(`${facts} Keep it now: it cannot be shown again.`);
  return 0;
}
