import { setTimeout as sleep } from 'node:timers/promises';
import { type Problem, ReinsError, toProblem } from '../../core/errors.ts';
import { log } from '../../core/log.ts';
import type { Transaction } from '../../store/transaction.ts';
import {
  endWithout,
  loadPlanned,
  MAX_NOTE_LENGTH,
  moveCall,
  noSuchCall,
  type PlannedCall,
  type StoredCall,
} from '../calls/stored-call.ts';
import { ownCall, visibleCall } from '../calls/views.ts';
import type { GateContext } from '../context.ts';
import { assertApprover, isApprover, needsSecondPerson } from '../rules/approvers.ts';
import { stoppedAtCommit } from '../stops.ts';
import { carryOut } from './carry-out.ts';
import { settleLapsed } from './lapses.ts';
import { hasRunOut, newLease } from './lease.ts';
import { takeOver } from './recovery.ts';

export interface ApproveOptions {
  /** The digest on the card that the person saw. */
  digest?: string | undefined;
  /** With `false` it returns once the approval is stored, and the sending goes on in the background. */
  wait?: boolean | undefined;
}

/** Approving twice is harmless: the second caller gets the outcome of the first. */
export async function approve(
  gate: GateContext,
  userId: string,
  id: string,
  options: ApproveOptions,
): Promise<StoredCall> {
  const seen = await decidable(gate, userId, id);
  if (!seen.card)
    throw new ReinsError('input', 'not_held', `Call ${id} was never held, so there is nothing to approve.`);
  const unfit = await unfitToApprove(gate, userId, seen);
  // Only the requester's own connection may send it, and a second person's process need not have that.
  const canSend = seen.userId === userId || (await gate.isSignedIn(seen.userId));
  const decision = await gate.store.commit(async (tx) => {
    const call = await settleLapsed(tx, await loadPlanned(tx.db, id));
    if (call.status !== 'pending') return { call, won: false };
    const refusal =
      unfit ??
      (await stoppedAtCommit(tx, call)) ??
      (await stoppedAtCommit(tx, { ...call, userId })) ??
      otherPlan(call, options.digest);
    if (!refusal) return { call: await grant(tx, call, userId, canSend), won: true };
    tx.audit({ type: 'approval.refused', userId, agent: call.agent, tool: call.tool, callId: id, payload: refusal });
    return { refusal };
  });
  if (decision.refusal) throw ReinsError.from(decision.refusal);
  if (!canSend) return decision.call;
  const outcome = gate.track(decision.won ? carryOut(gate, decision.call) : awaitOutcome(gate, decision.call));
  if (options.wait !== false) return outcome;
  outcome.catch((error) => log.error('An approved call was not carried out.', error, { callId: id }));
  return decision.call;
}

/** For a plan that needs no person: a rule lets it through, or an admin declared its tool a read. */
export async function approveUnattended(gate: GateContext, { id, category }: StoredCall): Promise<StoredCall> {
  const { call, won } = await gate.store.commit(async (tx) => {
    const held = await loadPlanned(tx.db, id);
    return held.status === 'pending'
      ? { call: await grant(tx, held, category === 'read' ? 'read' : 'rule'), won: true }
      : { call: held, won: false };
  });
  return gate.track(won ? carryOut(gate, call) : awaitOutcome(gate, call));
}

export async function deny(gate: GateContext, userId: string, id: string, reason?: string): Promise<StoredCall> {
  const seen = await decidable(gate, userId, id);
  const own = seen.userId === userId;
  if (!own && seen.status === 'pending' && !(await isApprover(gate, userId, seen))) {
    throw new ReinsError('policy', 'not_approver', 'Only the requester, or someone who may approve it, can deny it.');
  }
  return gate.store.commit(async (tx) => {
    const call = await loadPlanned(tx.db, id);
    // An approved call that nobody is sending could otherwise go out days later, against its user's wish.
    const withdrawn = own && call.status === 'approved' && hasRunOut(call, tx.now);
    if (call.status !== 'pending' && !withdrawn) return call;
    const message = `The ${own ? 'user' : 'approver'} denied it${reason ? `: ${reason.slice(0, MAX_NOTE_LENGTH)}` : '.'}`;
    const next = 'Do not propose it again unless the user asks.';
    return endWithout(tx, call, 'denied', { code: 'denied', layer: 'policy', message, next }, userId);
  });
}

/** A user's own call or, if it waits for a second person, one that they can see. */
async function decidable(gate: GateContext, userId: string, id: string): Promise<StoredCall> {
  const call = await visibleCall(gate, userId, id);
  if (call.userId === userId || needsSecondPerson(call)) return call;
  throw noSuchCall(id);
}

async function unfitToApprove(gate: GateContext, userId: string, call: StoredCall): Promise<Problem | undefined> {
  if (call.status !== 'pending' || !needsSecondPerson(call)) return undefined;
  return assertApprover(gate, userId, call as PlannedCall).then(() => undefined, toProblem);
}

function otherPlan({ plan }: PlannedCall, digest: string | undefined): Problem | undefined {
  if (digest === undefined || digest === plan.digest) return undefined;
  return {
    code: 'digest_mismatch',
    layer: 'input',
    message: 'That card is not of this call.',
    next: 'Reload the card.',
  };
}

async function grant(tx: Transaction, call: PlannedCall, approver: string, canSend = true): Promise<PlannedCall> {
  const { digest, expiresAt } = call.plan;
  await tx.db
    .insertInto('approvals')
    .values({ call_id: call.id, digest, approver_id: approver, approved_at: tx.now, expires_at: expiresAt })
    .execute();
  const text = canSend
    ? `Call ${call.id} is approved and about to be sent. Do not repeat it; check it again shortly.`
    : `Call ${call.id} is approved, and not sent yet: it runs as ${call.card?.actor.username}, who is not signed in here. It is sent by a server that they are signed in to, or when they run \`reins approve ${call.id}\`.`;
  // A lease that has already run out leaves the call to whichever process has the requester's connection.
  const lease = canSend ? newLease(tx.now) : { ...newLease(tx.now), until: tx.now };
  return moveCall(tx, call, { status: 'approved', text, decidedBy: approver, lease }, approver);
}

/** Follows a send that another caller owns, and finishes it if that caller has died. */
async function awaitOutcome(gate: GateContext, first: StoredCall): Promise<StoredCall> {
  let call = first;
  for (let pause = 5; call.status === 'approved' || call.status === 'sending'; pause = Math.min(pause * 2, 500)) {
    if (gate.closing.signal.aborted) break;
    const taken = await takeOver(gate, call);
    if (taken) return carryOut(gate, taken);
    await sleep(pause);
    call = await ownCall(gate, call.userId, call.id);
  }
  return call;
}
