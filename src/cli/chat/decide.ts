import type { Call } from '../../core/call.ts';
import type { Gate } from '../../gate/gate.ts';
import { approveAndWait } from '../approval.ts';
import { cardText } from '../card.ts';
import type { Terminal } from '../command.ts';
import type { Output } from '../output.ts';
import { styled } from '../text.ts';

type Screen = Terminal & { out: Output };
type Choice = 'later' | 'approve' | 'deny' | 'each';

/** Shows the cards of held calls, has the person decide them together or one by one, and gives how many they did. */
export async function decide(screen: Screen, gate: Gate, calls: Call[], interrupted: AbortSignal): Promise<number> {
  const { out } = screen;
  // These are for a second person to decide, as their cards say.
  for (const { card } of calls) if (card?.approvers) out.print(['\n', cardText(card)]);
  const held = calls.filter(({ card }) => !card?.approvers);
  if (held.length === 0) return 0;
  const several = held.length > 1;
  held.forEach(({ card }, index) => {
    if (card) out.print(['\n', several ? styled('bold', `${index + 1} of ${held.length}\n`) : '', cardText(card)]);
  });
  const together = await choose(screen, `Send ${several ? `these ${held.length}` : 'this'} to Salesforce?`, several);
  const reasonForAll = together === 'deny' ? await askReason(screen) : undefined;
  let decided = 0;
  for (const [index, call] of held.entries()) {
    if (interrupted.aborted) break;
    const choice = together === 'each' ? await choose(screen, `Send ${index + 1} of ${held.length}?`, false) : together;
    if (choice === 'later') continue;
    if (choice === 'approve') await approveAndWait(gate, call.userId, call, out);
    else await gate.deny(call.userId, call.id, together === 'each' ? await askReason(screen) : reasonForAll);
    decided++;
  }
  return decided;
}

/** The first choice decides nothing, so a stray Enter or Ctrl-C sends nothing. */
async function choose({ stdin, stdout }: Screen, message: string, several: boolean): Promise<Choice> {
  const { select } = await import('@clack/prompts');
  const all = several ? ' all' : '';
  const options: { value: Choice; label: string }[] = [
    { value: 'later', label: 'Decide later' },
    { value: 'approve', label: `Approve${all}` },
    { value: 'deny', label: `Deny${all}` },
  ];
  if (several) options.push({ value: 'each', label: 'Decide one by one' });
  const choice = await select({ message, options, input: stdin, output: stdout });
  return typeof choice === 'string' ? choice : 'later';
}

async function askReason({ stdin, stdout }: Screen): Promise<string | undefined> {
  const { text } = await import('@clack/prompts');
  const reason = await text({ message: 'Tell the agent why (optional)', input: stdin, output: stdout });
  return (typeof reason === 'string' && reason.trim()) || undefined;
}
