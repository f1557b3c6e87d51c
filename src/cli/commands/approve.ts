import { asUser } from '../../app/reins.ts';
import { isError } from '../../core/call.ts';
import { toProblem } from '../../core/errors.ts';
import { approveAndWait, confirm } from '../approval.ts';
import { printCall } from '../call-text.ts';
import { cardText } from '../card.ts';
import type { Invocation } from '../command.ts';

export function run(invocation: Invocation<[string], { yes?: boolean }>): Promise<number> {
  const { args, options, settings, stdin, stdout, out } = invocation;
  return asUser(settings, async ({ gate, user }) => {
    const held = await gate.get(user.id, args[0]);
    if (held.status === 'pending' && held.card && !out.json) {
      out.print(cardText(held.card));
      if (stdin.isTTY && stdout.isTTY && !options.yes && !(await confirm(invocation, 'Send this to Salesforce?'))) {
        out.print('Nothing was sent. The call still waits.');
        return 1;
      }
    }
    // Ending at once would leave the outcome unknown.
    void invocation.interrupted().then(() => {
      out.note('Waiting for the request that is under way. Press Ctrl-C again to leave without its outcome.');
      return gate.close();
    });
    try {
      const call = await approveAndWait(gate, user.id, held, out);
      printCall(out, call, settings);
      // A second person has done their part when the call is left for the requester's connection to send.
      const handedOn = call.status === 'approved' && call.userId !== user.id;
      return isError(call.status) && !handedOn ? 1 : 0;
    } catch (error) {
      if (!out.json) throw error;
      // A refused approval, as under a stop, leaves the call as it was. A script still gets to see its state.
      const problem = toProblem(error);
      const call = await gate.get(user.id, held.id).catch(() => undefined);
      out.result({ ...call, error: problem });
      return 1;
    }
  });
}
