import { ReinsError } from '../../core/errors.ts';
import { changesRecords, type Operation } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import { fromRow, type PlannedCall } from '../calls/stored-call.ts';
import { stepsOf } from '../plans/steps.ts';
import { type Selection, UNDO_TOOL } from './select.ts';

/** Whether an earlier undo has applied this operation to a record, or to one of its fields, on a call's behalf. */
type Reversed = (callId: string, operation: Operation, id: string, field?: string) => boolean;

export interface Remaining {
  calls: Selection;
  /** The ids of the earlier undos. */
  undos: string[];
  reversed: Reversed;
}

/**
 * Takes away what earlier undos have reversed. Present values cannot tell: someone may since have made the same change
 * again, on purpose.
 */
export async function withoutUndone(db: Db, selected: Selection): Promise<Remaining> {
  const undos = await undosOf(db, selected);
  const open = undos.find(({ status }) => status !== 'succeeded' && status !== 'partial');
  if (open) {
    const next = open.status === 'unknown' ? 'Look in Salesforce, and settle that call.' : 'Wait for its outcome.';
    throw new ReinsError('policy', 'undo_under_way', `An undo of this, call ${open.id}, is ${open.status}.`, next);
  }
  const whole = undos.filter(({ status, card }) => status === 'succeeded' && card?.counts.rejected === 0);
  const finished = new Set(whole.flatMap(callsOf));
  const [first, ...rest] = selected.filter(({ id }) => !finished.has(id));
  if (!first) throw alreadyUndone(undos.map(({ id }) => id));
  const parts: { calls: Set<string>; applied: Set<string> }[] = [];
  for (const undo of undos.filter((each) => !whole.includes(each))) {
    parts.push({ calls: new Set(callsOf(undo)), applied: await appliedBy(db, undo) });
  }
  return {
    calls: [first, ...rest],
    undos: undos.map(({ id }) => id),
    reversed: (callId, ...change) =>
      parts.some(({ calls, applied }) => calls.has(callId) && applied.has(keyOf(...change))),
  };
}

export function alreadyUndone(undos: string[]): ReinsError {
  const message = `This was already undone, by call ${undos.at(-1)}.`;
  return new ReinsError('policy', 'already_undone', message, 'To have the changes back, undo that call.');
}

function callsOf({ plan }: PlannedCall): string[] {
  return plan.header.undo?.calls ?? [];
}

function keyOf(operation: Operation, id: string, field = ''): string {
  return `${operation} ${id} ${field}`;
}

async function undosOf(db: Db, selected: Selection): Promise<PlannedCall[]> {
  const ids = new Set(selected.map(({ id }) => id));
  const rows = await db
    .selectFrom('approvals')
    .innerJoin('calls', 'calls.id', 'approvals.call_id')
    .selectAll('calls')
    .where((row) => row.and({ tool: UNDO_TOOL, agent: selected[0].agent }))
    .where('status', 'in', ['approved', 'sending', 'succeeded', 'partial', 'unknown'])
    .orderBy('approved_at')
    .execute();
  return (rows.map(fromRow) as PlannedCall[]).filter((undo) => callsOf(undo).some((id) => ids.has(id)));
}

async function appliedBy(db: Db, undo: PlannedCall): Promise<Set<string>> {
  const applied = new Set<string>();
  for await (const { step, outcome } of stepsOf(db, undo)) {
    if (!changesRecords(step) || outcome?.state !== 'done') continue;
    for (const [at, { id = '', after }] of step.rows.entries()) {
      if (outcome.rows[at]?.outcome !== 'succeeded') continue;
      const fields = step.operation === 'update' ? Object.keys(after) : [''];
      for (const field of fields) applied.add(keyOf(step.operation, id, field));
    }
  }
  return applied;
}
