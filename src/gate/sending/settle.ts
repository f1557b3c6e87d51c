import { type Problem, ReinsError } from '../../core/errors.ts';
import { giveBack } from '../budgets/charges.ts';
import { loadPlanned, MAX_NOTE_LENGTH, moveCall, type StoredCall } from '../calls/stored-call.ts';
import { visibleCall } from '../calls/views.ts';
import type { GateContext } from '../context.ts';
import { tallySteps } from '../plans/steps.ts';
import { totalsOf } from './conclude.ts';
import { countsText, type Totals } from './outcome-text.ts';

export type Ruling = 'succeeded' | 'failed' | 'partial';

/** A person's ruling on an `unknown` call, after they have looked in Salesforce. It covers the unanswered rows only. */
export async function settle(
  gate: GateContext,
  userId: string,
  id: string,
  ruling: Ruling,
  note = '',
): Promise<StoredCall> {
  const seen = await visibleCall(gate, userId, id);
  if (seen.userId !== userId && !(await gate.actor(userId)).user.admin) {
    throw new ReinsError('policy', 'not_admin', "Only an admin can settle another person's call.");
  }
  return gate.store.commit(async (tx) => {
    const call = await loadPlanned(tx.db, id);
    if (call.status !== 'unknown') {
      throw new ReinsError('input', 'not_unknown', `Call ${id} is ${call.status}; only an unknown one can be settled.`);
    }
    const totals = totalsOf(await tallySteps(tx.db, id));
    const status = withAnswered(ruling, totals);
    const said = `Call ${id} was settled by a person as ${ruling}. ${note.slice(0, MAX_NOTE_LENGTH)}`.trim();
    const text = status === ruling ? said : `${said}\nWith its other rows, it is ${status}. ${countsText(totals)}`;
    const error: Problem | undefined =
      status === 'succeeded' ? undefined : { code: 'settled', layer: 'reins', message: text };
    const total = call.progress?.total ?? 0;
    const charge = ruling === 'failed' ? await giveBack(tx, call, totals.succeeded, total) : call.charge;
    return moveCall(tx, call, { status, text, error, charge, ruled: true }, userId);
  });
}

function withAnswered(ruling: Ruling, { succeeded, failed, skipped, notSent }: Totals): Ruling {
  const contrary = ruling === 'failed' ? succeeded : failed + skipped + notSent;
  return contrary > 0 ? 'partial' : ruling;
}
