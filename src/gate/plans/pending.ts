import type { Category } from '../../core/call.ts';
import type { Card } from '../../core/card.ts';
import type { Problem } from '../../core/errors.ts';
import { inEnglish } from '../../core/phrase.ts';
import type { Operation } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import { costOfPlan } from '../budgets/charges.ts';
import { assertAffordable } from '../budgets/ledger.ts';
import type { Attempt } from '../calls/attempt.ts';
import type { FrozenPlan, StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { annotate } from '../rules/review.ts';
import { describeApprovers } from '../rules/wording.ts';
import { leftOutText } from '../sending/outcome-text.ts';
import { canCarryOut, exposureOf, resultsOf } from '../untrusted/exposure.ts';
import type { Examined } from './examine.ts';

interface Holding {
  gate: GateContext;
  admission: Admission;
  attempt: Attempt;
}

/** Decides, in the commit that stores it, whether a plan fits the budgets and whether it waits for a person. */
export async function pendingCall(tx: Transaction, holding: Holding, examined: Examined): Promise<StoredCall> {
  const { gate, admission, attempt } = holding;
  const { call, earlier } = attempt;
  const { agent } = admission;
  const { header, intentKey } = examined.plan;
  // A reversal answers to no budget, and always waits for a person.
  const { undo } = header;
  const cost = undo || header.source ? undefined : costOfPlan(call, header, examined.card, examined.size);
  if (cost) await assertAffordable(tx, call, agent.budgets, cost);

  const repeatOf = await lastApplied(tx, intentKey);
  // Arguments that were written under an outsider's influence stay so, however much later they are renewed.
  const read = undo ? [] : await exposureOf(tx, call, agent);
  const exposure = [...new Set([...(earlier?.card?.untrusted ?? []), ...read])];
  const unattended = needsNoPerson(call.category, examined, { exposure, repeats: Boolean(repeatOf) });
  const automatic = unattended && !earlier && !undo ? (examined.review.automatic ?? []) : undefined;

  const review = { ...examined.review, automatic };
  const outputs = attempt.opaque ? resultsOf(call.tool, agent) : undefined;
  const plan = { ...examined.plan, review, cost, outputs, recipients: header.messages ? agent.recipients : undefined };
  const card = annotate({ ...examined.card, ...(repeatOf && { repeatOf }) }, review, exposure);
  const text = heldText(gate, call.id, plan, card);
  return attempt.ending({ status: 'pending', text, plan, ...((call.category === 'action' || !automatic) && { card }) });
}

/** `exposure` is the untrusted text that the agent had read, and `repeats` whether the same was applied before. */
export function needsNoPerson(
  category: Category,
  { plan, review, remote }: Examined,
  { exposure, repeats }: { exposure: string[]; repeats: boolean },
): boolean {
  if (category === 'read')
    return !review.asksPerson && !(exposure.length > 0 && canCarryOut(remote, plan.header.effects));
  return review.automatic !== undefined && exposure.length === 0 && !repeats;
}

async function lastApplied({ db }: Transaction, intentKey: string): Promise<Card['repeatOf']> {
  const earlier = await db
    .selectFrom('calls')
    .select(['id', 'updated_at'])
    .where('intent_key', '=', intentKey)
    .where('status', 'in', ['succeeded', 'partial'])
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return earlier && { id: earlier.id, at: new Date(earlier.updated_at).toISOString() };
}

function heldText(gate: GateContext, id: string, { header, review }: FrozenPlan, card: Card): string {
  const lines = [
    `Call ${id} is held for approval: ${inEnglish(card.title)}. Nothing has changed yet.`,
    (header.lane || header.undo) && `${toSendText(card)} ${leftOutText(card)}`.trim(),
    ...(header.source ? card.details.map(({ label, value }) => `${inEnglish(label)}: ${value}`) : []),
    card.repeatOf && `It repeats call ${card.repeatOf.id}, which was already applied.`,
    review.approvers.length > 0
      ? `${describeApprovers(review.approvers)} It is now among their calls to approve.`
      : (gate.options.howToApprove?.(id) ?? 'Only the user can approve it.'),
  ];
  return lines.filter(Boolean).join('\n');
}

function toSendText({ counts, undoes }: Card): string {
  const operations: Operation[] = undoes ? ['undelete', 'update', 'delete'] : ['create', 'update'];
  return operations.map((operation) => `To ${operation}: ${counts[operation]}.`).join(' ');
}

const NOTHING_TO_UNDO: Problem = {
  code: 'nothing_to_undo',
  layer: 'input',
  message: 'Nothing of it can be put back.',
  next: 'Its card says what is left alone, and what cannot be reversed.',
};

/** A plan with nothing to send needs no approval. */
export function emptyCall(attempt: Attempt, { plan, card, review }: Examined): StoredCall {
  const text = `Call ${attempt.call.id} has nothing to send. ${leftOutText(card)}`.trim();
  const ended = { text, card, plan: { ...plan, review, intentKey: attempt.call.id } };
  if (plan.header.undo) return attempt.ending({ ...ended, status: 'refused', error: NOTHING_TO_UNDO });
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
