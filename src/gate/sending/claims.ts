import { ReinsError } from '../../core/errors.ts';
import { DEFAULT_BUDGETS } from '../../definitions/budgets.ts';
import type { Transaction } from '../../store/transaction.ts';
import { dayOf, spend } from '../budgets/ledger.ts';
import { loadPlanned, moveCall, type PlannedCall } from '../calls/stored-call.ts';
import type { Snapshot } from '../context.ts';
import { digestOfPlan } from '../plans/freeze.ts';
import { planAltered, tallySteps, updateStep } from '../plans/steps.ts';
import { stoppedAtCommit } from '../stops.ts';
import { settleLapsed } from './lapses.ts';
import { hasRunOut } from './lease.ts';

/** The call as it now stands, if the lease that `mine` holds is still the one on it. */
export async function stillMine(tx: Transaction, mine: PlannedCall): Promise<PlannedCall | undefined> {
  const call = await settleLapsed(tx, await loadPlanned(tx.db, mine.id));
  return call.lease !== undefined && call.lease.owner === mine.lease?.owner ? call : undefined;
}

/** Whether another live job holds this call's lane. */
export async function laneIsBusy(tx: Transaction, { id, plan }: PlannedCall): Promise<boolean> {
  if (!plan.header.lane) return false;
  const other = await tx.db
    .selectFrom('calls')
    .select('id')
    .where('open_intent', 'is not', null)
    .where((row) => row.and({ lane: plan.header.lane, status: 'sending' }))
    .where('lease_until', '>', tx.now)
    .where('id', '!=', id)
    .executeTakeFirst();
  return other !== undefined;
}

/** Spends the approval and the budgets. From here on the call can never be sent afresh. */
export async function claimCall(tx: Transaction, call: PlannedCall, { catalog }: Snapshot): Promise<PlannedCall> {
  const stopped = await stoppedAtCommit(tx, call);
  if (stopped) throw ReinsError.from(stopped);
  if (call.status === 'sending') return call;
  const spent = await tx.db
    .updateTable('approvals')
    .set({ used_at: tx.now })
    .where((row) => row.and({ call_id: call.id, digest: digestOfPlan(call, call.plan) }))
    .where('used_at', 'is', null)
    .where('expires_at', '>', tx.now)
    .executeTakeFirst();
  if (spent.numUpdatedRows !== 1n) throw planAltered();
  const { cost } = call.plan;
  if (cost) await spend(tx, call, catalog.agents.get(call.agent)?.budgets ?? DEFAULT_BUDGETS, cost);
  const charge = cost && { day: dayOf(tx.now), cost };
  const total = (await tallySteps(tx.db, call.id)).reduce((sum, { size }) => sum + size, 0);
  const text = `Call ${call.id} is being sent. Do not repeat it; check it again shortly.`;
  return moveCall(tx, call, { status: 'sending', text, charge, lease: call.lease, progress: { done: 0, total } });
}

/** The last word before a request leaves: only when this commits `claimed` may it be sent. */
export async function claimStep(
  tx: Transaction,
  mine: PlannedCall,
  checkedAt: Snapshot,
  position: number,
  checkpoint: string,
): Promise<'claimed' | 'lost' | 'check-again'> {
  const call = await stillMine(tx, mine);
  if (!call || hasRunOut(call, tx.now)) return 'lost';
  // Definitions or stops changed after the call was authorized, so that has to be done again.
  if (tx.epoch !== checkedAt.epoch) return 'check-again';
  await claimCall(tx, call, checkedAt);
  const claimed = await updateStep(tx, { call_id: call.id, position }, ['waiting'], { state: 'sending', checkpoint });
  return claimed ? 'claimed' : 'lost';
}
