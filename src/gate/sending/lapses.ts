import type { Problem } from '../../core/errors.ts';
import type { Transaction } from '../../store/transaction.ts';
import { endWithout, fromRow, loadPlanned, type PlannedCall, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import { abandonSteps } from '../plans/steps.ts';
import { conclude } from './conclude.ts';
import { hasRunOut } from './lease.ts';

export const INTERRUPTED: Problem = {
  code: 'interrupted',
  layer: 'reins',
  message: 'The process that was sending this call ended before it was done.',
};

const EXPIRED: Problem = {
  code: 'expired',
  layer: 'policy',
  message: 'It waited too long.',
  next: 'If it is still wanted, propose it again, or run `reins renew` with its id.',
};

function isOverdue({ status, plan }: StoredCall, now: number): boolean {
  return (status === 'pending' || status === 'approved') && plan !== undefined && plan.expiresAt <= now;
}

/** Whether time alone has decided this call. A job is left out: it continues, which takes the user's connection. */
export function isLapsed(call: StoredCall, now: number): boolean {
  return isOverdue(call, now) || (call.status === 'sending' && !call.plan?.header.lane && hasRunOut(call, now));
}

/** A send whose owner is gone becomes `unknown`, never `approved` again: its request may have landed, or may yet. */
export async function settleLapsed(tx: Transaction, call: PlannedCall): Promise<PlannedCall> {
  if (!isLapsed(call, tx.now)) return call;
  if (isOverdue(call, tx.now)) return endWithout(tx, call, 'expired', EXPIRED, 'reins');
  await abandonSteps(tx, call.id, 'sending', { state: 'unknown', problem: INTERRUPTED });
  await abandonSteps(tx, call.id, 'waiting', { state: 'not-sent', problem: INTERRUPTED });
  return conclude(tx, call);
}

/** Settles every lapsed call, and returns those that lost their owner but can still go on. */
export async function sweep({ store }: GateContext): Promise<PlannedCall[]> {
  const now = store.clock();
  const rows = await store.db
    .selectFrom('calls')
    .selectAll()
    .where('open_intent', 'is not', null)
    .where((row) => row.or([row('expires_at', '<=', now), row('lease_until', '<=', now)]))
    .execute();
  const due = rows.map(fromRow) as PlannedCall[];
  const lapsed = due.filter((call) => isLapsed(call, now));
  await Promise.all(lapsed.map(({ id }) => store.commit(async (tx) => settleLapsed(tx, await loadPlanned(tx.db, id)))));
  return due.filter((call) => !isLapsed(call, now));
}
