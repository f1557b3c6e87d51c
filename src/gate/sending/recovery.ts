import { loadPlanned, type PlannedCall, type StoredCall, updateCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import { carryOut } from './carry-out.ts';
import { laneIsBusy } from './claims.ts';
import { sweep } from './lapses.ts';
import { hasRunOut, newLease } from './lease.ts';

/** Takes the lease of an approved call or a job whose owner is gone. */
export async function takeOver({ store }: GateContext, seen: StoredCall): Promise<PlannedCall | undefined> {
  if (!hasRunOut(seen, store.clock())) return undefined;
  return store.commit(async (tx) => {
    const call = await loadPlanned(tx.db, seen.id);
    const resumable = call.status === 'approved' || (call.plan.header.lane && !(await laneIsBusy(tx, call)));
    return resumable && hasRunOut(call, tx.now) ? updateCall(tx, call, { lease: newLease(tx.now) }) : undefined;
  });
}

/** Settles what has lapsed, and finishes what a dead process left, for the users whose connection this one has. */
export async function recover(gate: GateContext): Promise<void> {
  const orphans = await sweep(gate);
  const finish = async (orphan: PlannedCall): Promise<void> => {
    const reachable = await gate.actor(orphan.userId).catch(() => undefined);
    const call = reachable && (await takeOver(gate, orphan));
    if (call) await carryOut(gate, call);
  };
  await Promise.all(orphans.map(finish));
}
