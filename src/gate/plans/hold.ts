import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { changesRecords, type Plan } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import { twinWithinAccess } from '../access/twins.ts';
import type { Attempt } from '../calls/attempt.ts';
import { askedAgain, onceForKey } from '../calls/keys.ts';
import { endWithout, insertCall, loadPlanned, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { RULES_CHANGED } from '../rules/review.ts';
import { settleLapsed } from '../sending/lapses.ts';
import { stoppedAtCommit } from '../stops.ts';
import { noteExposure } from '../untrusted/exposure.ts';
import { type Examined, examine, type StepKeeper } from './examine.ts';
import { emptyCall, pendingCall } from './pending.ts';
import { stepsOf } from './steps.ts';

interface HoldOptions {
  /** The call's arguments in their declared types, for the rules. */
  args?: Json;
  /** A reversal answers to no budget, and always waits for a person. */
  undo?: boolean;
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
  { args = attempt.call.args, undo = false }: HoldOptions = {},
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
      return onceForKey(tx, attempt.key, async () => {
        const open = examined.size > 0 && (await openTwin(tx, attempt.call, examined));
        if (open) {
          noteExposure(tx, attempt.call, open.untrusted);
          return askedAgain(tx, twinWithinAccess(open, plan.header), 'intent');
        }
        const unmarked =
          examined.size > 0
            ? await pendingCall(tx, { gate, admission, attempt, undo }, examined)
            : emptyCall(attempt, examined);
        const fresh = attempt.marked(unmarked, Object.values(plan.header.title.values ?? {}).join('\n'));
        await insertCall(tx, fresh, true);
        await indexRecords(tx, fresh.id, [...targets]);
        return fresh;
      });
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

async function openTwin(
  tx: Transaction,
  asking: StoredCall,
  { plan, review }: Examined,
): Promise<StoredCall | undefined> {
  const row = await tx.db.selectFrom('calls').select('id').where('open_intent', '=', plan.intentKey).executeTakeFirst();
  const twin = row && (await settleLapsed(tx, await loadPlanned(tx.db, row.id)));
  if (twin?.status === 'unknown') {
    throw new ReinsError(
      'policy',
      'outcome_unknown',
      `The same change was sent as call ${twin.id}, and nobody knows yet whether it was applied.`,
      'Do not retry. Ask the user to look in Salesforce and settle that call.',
    );
  }
  const sameAsker = twin?.agent === asking.agent && twin.tool === asking.tool;
  if (sameAsker && twin.status === 'pending' && twin.plan.review.rules !== review.rules) {
    await endWithout(tx, { ...twin, replacedBy: asking.id }, 'cancelled', RULES_CHANGED);
    return undefined;
  }
  return twin && ['pending', 'approved', 'sending'].includes(twin.status) ? twin : undefined;
}
