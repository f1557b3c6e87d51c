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
import { stepsOf } from './steps.ts';
import { openTwin } from './twins.ts';

interface HoldOptions {
  /** The call's arguments in their declared types, for the rules. */
  args?: Json;
  /** A reversal answers to no budget, and always waits for a person. */
  undo?: boolean;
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
  { args = attempt.call.args, undo = false, onHeld }: HoldOptions = {},
): Promise<StoredCall> {
  const { store } = gate;
  const targets = new Set(plan.header.watched?.map(({ id }) => id));
  const keeper: StepKeeper = {
    keep(row, step) {
      // A job's records are indexed as it sends them, since most of a large file may never be approved.
      if (changesRecords(step) && !plan.header.lane) for (const { id } of step.rows) if (id) targets.add(id);
      return store.commit((tx) => tx.append('steps', row));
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
            ? await pendingCall(tx, { gate, admission, attempt, undo }, examined)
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
  for (let at = 0; at < recordIds.length; at += 500) {
    await tx.db
      .insertInto('call_records')
      .values(recordIds.slice(at, at + 500).map((id) => ({ record_id: id, call_id: callId })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

async function discardSteps({ db }: Transaction, callId: string): Promise<void> {
  // A commit whose acknowledgement was lost may have stored the call after all.
  const stored = db.selectFrom('calls').select('id').where('id', '=', callId);
  await db.deleteFrom('steps').where('call_id', '=', callId).where('call_id', 'not in', stored).execute();
}
