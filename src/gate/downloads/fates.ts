import { setImmediate as nextTurn } from 'node:timers/promises';
import { changesRecords, type RecordsStep, type RowChange } from '../../core/plan.ts';
import type { Store } from '../../store/store.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { type StoredStep, stepsOf } from '../plans/steps.ts';

const DONE = { create: 'created', update: 'updated', delete: 'deleted', undelete: 'restored' };
const UNDONE = { waiting: 'waiting', sending: 'sending', unknown: 'unknown', 'not-sent': 'not sent', done: 'unknown' };
const NEVER_SENT = ['denied', 'expired', 'cancelled', 'stale', 'failed'];
const ROWS_PER_TURN = 1000;

/** One row of a plan, and what has become of it so far. */
export interface Fate {
  line: number;
  object: string;
  result: string;
  id: string;
  reason: string;
  /** Absent for a row that the plan leaves out. */
  sent?: { step: RecordsStep; row: RowChange };
}

export async function* fatesOf({ db }: Store, call: PlannedCall): AsyncIterable<Fate[]> {
  for await (const stored of stepsOf(db, call)) {
    const fates = fatesIn(call, stored);
    for (let at = 0; at < fates.length; at += ROWS_PER_TURN) {
      yield fates.slice(at, at + ROWS_PER_TURN);
      await nextTurn();
    }
  }
}

function fatesIn({ plan, status }: PlannedCall, { step, state, outcome }: StoredStep): Fate[] {
  if (step.transport === 'none') {
    const object = plan.header.source ? (plan.header.lane ?? '') : '';
    return step.rows.map(({ line = 0, outcome: result, id = '', reason = '' }) => ({
      line,
      object,
      result,
      id,
      reason,
    }));
  }
  if (!changesRecords(step)) return [];
  const undone = UNDONE[state === 'waiting' && NEVER_SENT.includes(status) ? 'not-sent' : state];
  return step.rows.map((row, at) => {
    const answer = outcome?.state === 'done' ? outcome.rows[at] : undefined;
    const problem = outcome?.state === 'done' ? answer?.problem : outcome?.problem;
    return {
      line: row.line ?? 0,
      object: step.object,
      result: answer?.outcome === 'succeeded' ? DONE[step.operation] : (answer?.outcome ?? undone),
      id: answer?.id ?? row.id ?? '',
      reason: problem ? `${problem.code}: ${problem.message}` : '',
      sent: { step, row },
    };
  });
}
