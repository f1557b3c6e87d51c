import { asUser } from '../../app/reins.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';
import { oneOf } from '../options.ts';

export function run({
  args: [id, outcome],
  options,
  settings,
  out,
}: Invocation<[string, string], { note?: string }>): Promise<number> {
  const status = oneOf('The outcome', outcome, ['succeeded', 'partial', 'failed']);
  return asUser(settings, async ({ gate, user }) => {
    const call = await gate.settle(user.id, id, status, options.note);
    printCall(out, call, settings);
    return call.status === status ? 0 : 1;
  });
}
