import { asUser } from '../../app/reins.ts';
import { isError } from '../../core/call.ts';
import type { UndoTarget } from '../../gate/requests.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage, moment } from '../options.ts';

interface Options {
  conversation?: string;
  agent?: string;
  from?: string;
  to?: string;
}

export function run({ args: [id], options, settings, out }: Invocation<[string?], Options>): Promise<number> {
  const target = targetOf(id, options);
  return asUser(settings, async ({ gate, user }) => {
    const call = await gate.undo({ userId: user.id, channel: 'cli', target });
    printCall(out, call, settings, { withCard: true });
    return isError(call.status) ? 1 : 0;
  });
}

function targetOf(callId: string | undefined, { conversation, agent, from, to }: Options): UndoTarget {
  const ways = [callId, conversation, agent ?? from ?? to].filter((given) => given !== undefined).length;
  if (ways === 1 && callId !== undefined) return { callId };
  if (ways === 1 && conversation !== undefined) return { conversationId: conversation };
  if (ways === 1 && agent !== undefined && from !== undefined) {
    const iso = (flag: string, text: string): string => new Date(moment(flag, text)).toISOString();
    return { agent, from: iso('--from', from), ...(to !== undefined && { to: iso('--to', to) }) };
  }
  throw invalidUsage(
    'Say what to undo, in one way.',
    "Give a call's id, or --conversation ID, or --agent NAME --from TIME.",
  );
}
