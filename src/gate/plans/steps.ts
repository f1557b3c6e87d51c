import { setImmediate as nextTurn } from 'node:timers/promises';
import { ReinsError } from '../../core/errors.ts';
import { sha256 } from '../../core/json.ts';
import { changesRecords, type Step, type StepOutcome, type StepState } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import type { StepRow } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { FrozenPlan } from '../calls/stored-call.ts';

export interface StoredStep {
  position: number;
  state: StepState;
  step: Step;
  outcome?: StepOutcome;
  checkpoint?: string;
}

export type StepTally = Pick<StepRow, 'position' | 'state' | 'size' | 'succeeded' | 'skipped'>;

type Hashed = { id: string; plan: Pick<FrozenPlan, 'stepHashes'> };

export function sizeOf(step: Step): number {
  if (step.transport === 'none') return 0;
  return changesRecords(step) ? step.rows.length : 1;
}

export function planAltered(): ReinsError {
  return new ReinsError('reins', 'plan_altered', 'The stored plan is not the one that was approved.', 'Tell an admin.');
}

export function addStep(tx: Transaction, { body, ...step }: StepRow): void {
  tx.append('steps', step);
  tx.append('step_bodies', { call_id: step.call_id, position: step.position, body });
}

export async function deleteSteps(db: Db, callIds: string[]): Promise<void> {
  await db.deleteFrom('steps').where('call_id', 'in', callIds).execute();
  await db.deleteFrom('step_bodies').where('call_id', 'in', callIds).execute();
}

/** Checks the step against the plan's hashes, so that only what was approved can come out. */
export async function loadStep(db: Db, call: Hashed, position: number): Promise<StoredStep> {
  const row = await db
    .selectFrom('steps')
    .innerJoin('step_bodies', (join) =>
      join.onRef('step_bodies.call_id', '=', 'steps.call_id').onRef('step_bodies.position', '=', 'steps.position'),
    )
    .select(['state', 'outcome', 'checkpoint', 'body'])
    .where((step) => step.and({ 'steps.call_id': call.id, 'steps.position': position }))
    .executeTakeFirst();
  if (!row || sha256(row.body) !== call.plan.stepHashes[position]) throw planAltered();
  return {
    position,
    state: row.state,
    step: JSON.parse(row.body),
    ...(row.outcome && { outcome: JSON.parse(row.outcome) }),
    ...(row.checkpoint && { checkpoint: row.checkpoint }),
  };
}

/** One step at a time, since a plan may hold a million rows. */
export async function* stepsOf(db: Db, call: Hashed): AsyncGenerator<StoredStep> {
  for (const position of call.plan.stepHashes.keys()) {
    // SQLite answers without waiting, so nothing else would let other callers in until the last step.
    if (position > 0) await nextTurn();
    yield await loadStep(db, call, position);
  }
}

export function tallySteps(db: Db, callId: string): Promise<StepTally[]> {
  return db
    .selectFrom('steps')
    .select(['position', 'state', 'size', 'succeeded', 'skipped'])
    .where('call_id', '=', callId)
    .orderBy('position')
    .execute();
}

/** Changes a step that is in one of the states `from`, and says whether it was. */
export async function updateStep(
  tx: Transaction,
  step: { call_id: string; position: number },
  from: StepState[],
  changes: Partial<Omit<StepRow, 'body'>>,
): Promise<boolean> {
  const result = await tx.db
    .updateTable('steps')
    .set(changes)
    .where((row) => row.and(step))
    .where('state', 'in', from)
    .executeTakeFirst();
  return result.numUpdatedRows > 0n;
}

export async function abandonSteps(
  tx: Transaction,
  callId: string,
  from: StepState,
  outcome: StepOutcome,
): Promise<void> {
  await tx.db
    .updateTable('steps')
    .set({ state: outcome.state, outcome: JSON.stringify(outcome) })
    .where((row) => row.and({ call_id: callId, state: from }))
    .execute();
}
