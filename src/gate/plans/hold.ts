import { ReinsError } from '../../core/errors.ts';
import { inEnglish } from '../../core/phrase.ts';
import { changesRecords, type Plan } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import { twinWithinAccess } from '../access/twins.ts';
import type { Attempt } from '../calls/attempt.ts';
import { askedAgain, onceForKey } from '../calls/keys.ts';
import { insertCall, loadPlanned, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { settleLapsed } from '../sending/lapses.ts';
import { leftOutText } from '../sending/outcome-text.ts';
import { stoppedAtCommit } from '../stops.ts';
import { type Frozen, freeze } from './freeze.ts';

/**
 * Stores a plan and leaves it `pending`, or returns the open call that already wants the same. Steps are stored first:
 * they mean nothing until the call's row commits.
 */
export async function hold(gate: GateContext, admission: Admission, attempt: Attempt, plan: Plan): Promise<StoredCall> {
  const { store } = gate;
  const targets = new Set(plan.header.watched?.map(({ id }) => id));
  let call: StoredCall | undefined;
  try {
    const frozen = await freeze(attempt.call, admission.user, plan, store.clock, (row, step) => {
      // A job's records are indexed as it sends them, since most of a large file may never be approved.
      if (changesRecords(step) && !plan.header.lane) for (const { id } of step.rows) if (id) targets.add(id);
      return store.commit((tx) => tx.append('steps', row));
    });
    call = await store.commit(async (tx) => {
      const stopped = await stoppedAtCommit(tx, attempt.call, admission.snapshot);
      if (stopped) throw ReinsError.from(stopped);
      return onceForKey(tx, attempt.key, async () => {
        const open = frozen.size > 0 && (await openTwin(tx, frozen.plan.intentKey));
        if (open) return askedAgain(tx, twinWithinAccess(open, plan.header), 'intent');
        const fresh = frozen.size > 0 ? await pendingCall(gate, tx, attempt, frozen) : emptyCall(attempt, frozen);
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

async function openTwin(tx: Transaction, intentKey: string): Promise<StoredCall | undefined> {
  const row = await tx.db.selectFrom('calls').select('id').where('open_intent', '=', intentKey).executeTakeFirst();
  const twin = row && (await settleLapsed(tx, await loadPlanned(tx.db, row.id)));
  if (twin?.status === 'unknown') {
    throw new ReinsError(
      'policy',
      'outcome_unknown',
      `The same change was sent as call ${twin.id}, and nobody knows yet whether it was applied.`,
      'Do not retry. Ask the user to look in Salesforce and settle that call.',
    );
  }
  return twin && ['pending', 'approved', 'sending'].includes(twin.status) ? twin : undefined;
}

async function pendingCall(gate: GateContext, tx: Transaction, attempt: Attempt, frozen: Frozen): Promise<StoredCall> {
  const { plan, card } = frozen;
  const { id, category } = attempt.call;
  const earlier = await tx.db
    .selectFrom('calls')
    .select(['id', 'updated_at'])
    .where('intent_key', '=', plan.intentKey)
    .where('status', 'in', ['succeeded', 'partial'])
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (earlier) card.repeatOf = { id: earlier.id, at: new Date(earlier.updated_at).toISOString() };
  const { create, update } = card.counts;
  const text = [
    `Call ${id} is held for approval: ${inEnglish(card.title)}. Nothing has changed yet.`,
    plan.header.lane && `To create: ${create}. To update: ${update}. ${leftOutText(card)}`.trim(),
    ...(plan.header.source ? card.details.map(({ label, value }) => `${inEnglish(label)}: ${value}`) : []),
    earlier && `It repeats call ${earlier.id}, which was already applied.`,
    gate.options.howToApprove?.(id) ?? 'Only the user can approve it.',
  ];
  return attempt.ending({
    status: 'pending',
    text: text.filter(Boolean).join('\n'),
    plan,
    ...(category === 'action' && { card }),
  });
}

/** A plan with nothing to send needs no approval. */
function emptyCall(attempt: Attempt, { plan, card }: Frozen): StoredCall {
  const text = `Call ${attempt.call.id} has nothing to send. ${leftOutText(card)}`.trim();
  const ended = { text, card, plan: { ...plan, intentKey: attempt.call.id } };
  if (card.counts.rejected === 0 || card.counts.unchanged > 0) return attempt.ending({ ...ended, status: 'succeeded' });
  const message = `All ${card.counts.rejected} rows were rejected.`;
  const error = {
    code: 'all_rows_rejected',
    layer: 'input',
    message,
    next: 'Correct the rows and try again.',
  } as const;
  return attempt.ending({ ...ended, status: 'refused', error });
}
