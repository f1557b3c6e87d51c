import { sql } from 'kysely';
import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { changesRecords, type Plan } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Attempt } from '../calls/attempt.ts';
import { onceForKey } from '../calls/keys.ts';
import { insertCall, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { stoppedAtCommit } from '../stops.ts';
import { examine, type StepKeeper } from './examine.ts';
import { emptyCall, pendingCall } from './pending.ts';
import { addStep, deleteSteps, stepsOf } from './steps.ts';
import { openTwin } from './twins.ts';

interface HoldOptions {
  /** The call's arguments in their declared types, for the rules. */
  args?: Json;
  /** Commits together with the held call, or not at all. */
  onHeld?: (tx: Transaction, held: StoredCall) => Promise<void>;
}

/**
 * Stores a plan and leaves it `pending`, or returns the open call that already wants the same. Steps are stored first:
 * they mean nothing until the call's row commits.
 */
export async function hold(
  gate: GateContext,
  admission: Admission,
  attempt: Attempt,
  plan: Plan,
  { args = attempt.call.args, onHeld }: HoldOptions = {},
): Promise<StoredCall> {
  const { store } = gate;
  const targets = new Set(plan.header.watched?.map(({ id }) => id));
  const keeper: StepKeeper = {
    keep(row, step) {
      // A job's records are indexed as it sends them, since most of a large file may never be approved.
      if (changesRecords(step) && !plan.header.lane) for (const { id } of step.rows) if (id) targets.add(id);
      return store.commit((tx) => addStep(tx, row));
    },
    async *readBack(stepHashes) {
      for await (const { step } of stepsOf(store.db, { id: attempt.call.id, plan: { stepHashes } })) yield step;
    },
  };
  let call: StoredCall | undefined;
  try {
    const examined = await examine(
      gate,
      admission,
      attempt.call,
      { header: plan.header, steps: plan.steps, args },
      keeper,
    );
    call = await store.commit(async (tx) => {
      const stopped = await stoppedAtCommit(tx, attempt.call, admission.snapshot);
      if (stopped) throw ReinsError.from(stopped);
      const held = await onceForKey(tx, attempt.key, async () => {
        const twin = examined.size > 0 && (await openTwin(tx, attempt.call, examined));
        if (twin) return twin;
        const unmarked =
          examined.size > 0
            ? await pendingCall(tx, { gate, admission, attempt }, examined)
            : emptyCall(attempt, examined);
        const fresh = attempt.marked(unmarked, Object.values(plan.header.title.values ?? {}).join('\n'));
        await insertCall(tx, fresh, true);
        await indexRecords(tx, fresh.id, [...targets]);
        return fresh;
      });
      await onHeld?.(tx, held);
      return held;
    });
    return call;
  } finally {
    if (call?.id !== attempt.call.id) await store.commit((tx) => discardSteps(tx, attempt.call.id));
  }
}

/** Lets a call be found by the records that it touches. */
export async function indexRecords(tx: Transaction, callId: string, recordIds: string[]): Promise<void> {
  if (recordIds.length === 0) return;
  // One list in one statement: binding a job's ids one by one takes longer than storing them.
  const list = JSON.stringify(recordIds);
  const ids = tx.engine === 'sqlite' ? sql`json_each(${list})` : sql`json_array_elements_text(${list}::json)`;
  await sql`insert into call_records (record_id, call_id)
    select value, ${callId} from ${ids} where true on conflict do nothing`.execute(tx.db);
}

async function discardSteps({ db }: Transaction, callId: string): Promise<void> {
  // A commit whose acknowledgement was lost may have stored the call after all.
  const stored = await db.selectFrom('calls').select('id').where('id', '=', callId).executeTakeFirst();
  if (!stored) await deleteSteps(db, [callId]);
}
