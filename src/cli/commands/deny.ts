import { asUser } from '../../app/reins.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';

export function run({
  args: [id],
  options,
  settings,
  out,
}: Invocation<[string], { reason?: string }>): Promise<number> {
  return asUser(settings, async ({ gate, user }) => {
    const call = await gate.deny(user.id, id, options.reason);
    printCall(out, call, settings);
    return call.status === 'denied' ? 0 : 1;
  });
}
