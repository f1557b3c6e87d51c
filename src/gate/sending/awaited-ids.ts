import type { Problem } from '../../core/errors.ts';
import { changesRecords, type RecordsStep, type RowResult, type Step } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { loadStep } from '../plans/steps.ts';

const NOT_SAVED: Problem = {
  code: 'earlier_row_not_saved',
  layer: 'reins',
  message: 'The record that it belongs to was not saved, or may not have been.',
};

/** Fills in the ids that rows await from earlier steps. `unmet` has the rows that cannot be sent for want of one. */
export async function withAwaitedIds(
  db: Db,
  call: PlannedCall,
  step: Step,
): Promise<{ step: Step; unmet: Map<number, Problem> }> {
  const unmet = new Map<number, Problem>();
  if (!changesRecords(step) || !step.rows.some(({ awaits }) => awaits)) return { step, unmet };
  const results = new Map<number, RowResult[]>();
  for (const position of new Set(step.rows.flatMap(({ awaits }) => awaits?.step ?? []))) {
    const { outcome } = await loadStep(db, call, position);
    results.set(position, outcome?.state === 'done' ? outcome.rows : []);
  }
  const rows: RecordsStep['rows'] = step.rows.map((row, at) => {
    if (!row.awaits) return row;
    const { outcome, id } = results.get(row.awaits.step)?.[row.awaits.row] ?? {};
    if (outcome === 'succeeded' && id) return { ...row, after: { ...row.after, [row.awaits.field]: id } };
    unmet.set(at, NOT_SAVED);
    return row;
  });
  return { step: { ...step, rows }, unmet };
}
