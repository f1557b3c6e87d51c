import { describeProblem, type Problem } from '../../core/errors.ts';
import type { Transaction } from '../../store/transaction.ts';
import { openCalls, updateCall } from '../calls/stored-call.ts';
import { abandonSteps } from '../plans/steps.ts';

const RESTORED: Problem = {
  code: 'restored',
  layer: 'reins',
  message: 'Reins was restored from a backup in which this call was still open, and it may have been sent since.',
  next: 'Do not retry. Ask the user to look in Salesforce and settle the call.',
};

/**
 * A backup knows nothing of what happened after it, so even a call that it shows as `pending` may have been approved
 * and sent. This is the one move that the usual order of states does not allow. It gives the ids of the calls.
 */
export async function doubtOpenCalls(tx: Transaction, by: string): Promise<string[]> {
  const calls = await openCalls(tx.db, ['pending', 'approved', 'sending']);
  for (const call of calls) {
    const { id: callId, agent, tool, status: from } = call;
    for (const state of ['waiting', 'sending'] as const) {
      await abandonSteps(tx, callId, state, { state: 'unknown', problem: RESTORED });
    }
    const text = `Call ${callId} is unknown.\n${describeProblem(RESTORED)}`;
    await updateCall(tx, call, { status: 'unknown', text, error: RESTORED, lease: undefined });
    tx.audit({ type: 'call.unknown', userId: by, agent, tool, callId, payload: { from, error: RESTORED, text } });
  }
  await tx.db.updateTable('approvals').set({ used_at: tx.now }).where('used_at', 'is', null).execute();
  return calls.map(({ id }) => id);
}
