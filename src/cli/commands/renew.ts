import { asUser } from '../../app/reins.ts';
import { isError } from '../../core/call.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';

export function run({ args: [id], settings, out }: Invocation<[string]>): Promise<number> {
  return asUser(settings, async ({ gate, user }) => {
    const call = await gate.renew(user.id, id);
    printCall(out, call, settings);
    return isError(call.status) ? 1 : 0;
  });
}
