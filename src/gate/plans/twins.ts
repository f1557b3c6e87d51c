import { type Problem, ReinsError } from '../../core/errors.ts';
import type { Transaction } from '../../store/transaction.ts';
import { askedAgain } from '../calls/keys.ts';
import { endWithout, loadPlanned, type PlannedCall, type StoredCall, updateCall } from '../calls/stored-call.ts';
import { settleLapsed } from '../sending/lapses.ts';
import { noteExposure } from '../untrusted/exposure.ts';
import type { Examined } from './examine.ts';

/** The open call that already wants the same change, and so answers for this one. */
export async function openTwin(
  tx: Transaction,
  asking: StoredCall,
  examined: Examined,
): Promise<StoredCall | undefined> {
  const { intentKey, header } = examined.plan;
  const row = await tx.db.selectFrom('calls').select('id').where('open_intent', '=', intentKey).executeTakeFirst();
  const twin = row && (await settleLapsed(tx, await loadPlanned(tx.db, row.id)));
  if (twin?.status === 'unknown') {
    throw new ReinsError(
      'policy',
      'outcome_unknown',
      `The same change was sent as call ${twin.id}, and nobody knows yet whether it was applied.`,
      'Do not retry. Ask the user to look in Salesforce and settle that call.',
    );
  }
  if (!twin || !['pending', 'approved', 'sending'].includes(twin.status)) return undefined;
  if (twin.status === 'pending' && isOutdated(twin, asking, examined)) {
    await endWithout(tx, { ...twin, replacedBy: asking.id }, 'cancelled', replacedBy(asking));
    return undefined;
  }
  // Its text may name a record that is closed or masked here.
  if (header.access && twin.plan.header.access !== header.access) {
    const message = `The same change is already open as call ${twin.id}, under other access.`;
    throw new ReinsError('policy', 'already_open', message, 'Ask the user to decide that call.');
  }
  noteExposure(tx, asking, twin.untrusted);
  return askedAgain(tx, await share(tx, twin, asking), 'intent');
}

/** Whether approving it could only make it stale. */
function isOutdated(twin: PlannedCall, asking: StoredCall, { plan, review }: Examined): boolean {
  if (twin.agent !== asking.agent) return false;
  if (plan.header.access && twin.plan.header.access !== plan.header.access) return true;
  const sameTerms = twin.toolVersion === asking.toolVersion && twin.plan.review.rules === review.rules;
  return twin.tool === asking.tool && !sameTerms;
}

function replacedBy({ id }: StoredCall): Problem {
  const message = `Its tool, or the agent's access or rules, changed since the card was drawn. Call ${id} replaces it.`;
  return { code: 'replaced', layer: 'policy', message };
}

/** Whoever was answered with a call will also hear its outcome. */
async function share(tx: Transaction, twin: StoredCall, { agent, conversationId }: StoredCall): Promise<StoredCall> {
  const { sharedWith = [] } = twin;
  const known = [twin, ...sharedWith].some((each) => each.agent === agent && each.conversationId === conversationId);
  return known ? twin : updateCall(tx, twin, { sharedWith: [...sharedWith, { agent, conversationId }] });
}
