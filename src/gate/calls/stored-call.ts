import { type Call, type CallStatus, canMove, isOpen } from '../../core/call.ts';
import { describeProblem, type Problem, ReinsError } from '../../core/errors.ts';
import { type Json, sha256 } from '../../core/json.ts';
import type { PlanHeader } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import type { CallRow } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Charge } from '../budgets/charges.ts';
import type { Cost } from '../budgets/ledger.ts';
import type { Session } from '../requests.ts';
import type { Review } from '../rules/review.ts';
import { noteExposure } from '../untrusted/exposure.ts';

/** Of a person's reason for a decision. */
export const MAX_NOTE_LENGTH = 2000;

/** A plan once its steps are stored. */
export interface FrozenPlan {
  header: PlanHeader;
  orgId: string;
  stepHashes: string[];
  digest: string;
  intentKey: string;
  expiresAt: number;
  review: Review;
  /** What sending all of it takes from the budgets. Absent for imports and undo, which answer to none. */
  cost?: Cost | undefined;
  /** For messages: whom the agent could write to when they were proposed. */
  recipients?: 'any' | 'context' | undefined;
  /** The untrusted source that whatever it returns counts as. */
  outputs?: string[] | undefined;
}

/** A call with the parts that only the gate reads. */
export interface StoredCall extends Call {
  plan?: FrozenPlan;
  continuation?: Json;
  /** Set on an admin's undo, which may be proposed and approved under a stop. */
  despiteStops?: boolean | undefined;
  /** The sources of the untrusted text in `text`. */
  untrusted?: string[] | undefined;
  /** The other agents and conversations that asked for the same change, and were answered with this call. */
  sharedWith?: Pick<Session, 'agent' | 'conversationId'>[];
  /** Its outcome is a person's word, which a late reply from the org overrules. */
  ruled?: boolean | undefined;
  charge?: Charge | undefined;
  lease?: { owner: string; until: number } | undefined;
}

export type PlannedCall = StoredCall & { plan: FrozenPlan };

export function toCall(stored: StoredCall): Call {
  const { plan, continuation, untrusted, sharedWith, ruled, charge, despiteStops, lease, ...call } = stored;
  return call;
}

function toRow(call: StoredCall): CallRow {
  const { id, userId, agent, tool, toolVersion, category, channel, status, conversationId, ...rest } = call;
  const { text, createdAt, updatedAt, lease, ...content } = rest;
  const open = isOpen(status) ? call.plan : undefined;
  return {
    id,
    user_id: userId,
    agent,
    tool,
    tool_version: toolVersion,
    category,
    channel,
    status,
    conversation_id: conversationId ?? null,
    intent_key: call.plan?.intentKey ?? null,
    open_intent: open?.intentKey ?? null,
    lane: open?.header.lane ?? null,
    expires_at: status === 'pending' || status === 'approved' ? (open?.expiresAt ?? null) : null,
    lease_owner: lease?.owner ?? null,
    lease_until: lease?.until ?? null,
    created_at: Date.parse(createdAt),
    updated_at: Date.parse(updatedAt),
    text,
    content: JSON.stringify(content),
  };
}

export function fromRow(row: CallRow): StoredCall {
  return {
    id: row.id,
    status: row.status,
    text: row.text,
    userId: row.user_id,
    agent: row.agent,
    tool: row.tool,
    toolVersion: row.tool_version,
    category: row.category,
    channel: row.channel,
    ...(row.conversation_id && { conversationId: row.conversation_id }),
    ...JSON.parse(row.content),
    ...(row.lease_owner && { lease: { owner: row.lease_owner, until: row.lease_until } }),
    createdAt: new Date(row.created_at).toISOString(),
    updatedAt: new Date(row.updated_at).toISOString(),
  };
}

export function noSuchCall(id: string): ReinsError {
  return new ReinsError('input', 'call_not_found', `You have no call "${id.slice(0, 40)}".`, 'Check the id.');
}

export async function loadCall(db: Db, id: string): Promise<StoredCall> {
  const row = await db.selectFrom('calls').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw noSuchCall(id);
  return fromRow(row);
}

/** For a call that is known to be open: every open call has a plan. */
export async function loadPlanned(db: Db, id: string): Promise<PlannedCall> {
  return (await loadCall(db, id)) as PlannedCall;
}

export async function openCalls(db: Db, statuses: CallStatus[]): Promise<PlannedCall[]> {
  const open = db.selectFrom('calls').selectAll().where('open_intent', 'is not', null);
  return (await open.where('status', 'in', statuses).execute()).map(fromRow) as PlannedCall[];
}

function audit(tx: Transaction, call: StoredCall, userId: string, payload: object): void {
  tx.audit({ type: `call.${call.status}`, userId, agent: call.agent, tool: call.tool, callId: call.id, payload });
}

/** Stores a new call with its audit entry. Later work in the same group sees it only if it is `visible`. */
export async function insertCall(tx: Transaction, call: StoredCall, visible: boolean): Promise<void> {
  if (visible) await tx.db.insertInto('calls').values(toRow(call)).execute();
  else tx.append('calls', toRow(call));
  noteExposure(tx, call, call.untrusted);
  const { channel, toolVersion, args, recordId, conversationId, error, card, untrusted } = call;
  const resultHash = sha256(call.text);
  audit(tx, call, call.userId, {
    channel,
    toolVersion,
    args,
    recordId,
    conversationId,
    error,
    card,
    untrusted,
    resultHash,
  });
}

/** Changes what is not a matter of state, such as progress or the lease. */
export async function updateCall<T extends StoredCall>(
  tx: Transaction,
  call: T,
  changes: Partial<StoredCall>,
): Promise<T> {
  const updated = { ...call, ...changes, updatedAt: new Date(tx.now).toISOString() };
  const { id, ...row } = toRow(updated);
  await tx.db.updateTable('calls').set(row).where('id', '=', id).execute();
  return updated;
}

/** Every change of status passes here, and commits with its audit entry. `call` must have been read in this commit. */
export async function moveCall<T extends StoredCall>(
  tx: Transaction,
  call: T,
  changes: Partial<StoredCall> & Pick<Call, 'status' | 'text'>,
  by: string = call.userId,
): Promise<T> {
  if (!canMove(call.ruled ? 'unknown' : call.status, changes.status))
    throw new Error(`A call cannot go from ${call.status} to ${changes.status}.`);
  const moved = await updateCall(tx, call, { error: undefined, lease: undefined, ...changes });
  const { decidedBy, error, text } = moved;
  audit(tx, moved, by, { from: call.status, digest: call.plan?.digest, decidedBy, error, text });
  return moved;
}

/** Ends a held call of which nothing was sent. */
export function endWithout<T extends StoredCall>(
  tx: Transaction,
  call: T,
  status: 'denied' | 'expired' | 'cancelled' | 'stale' | 'failed',
  error: Problem,
  by?: string,
): Promise<T> {
  const text = `Call ${call.id} is ${status}. Nothing was sent.\n${describeProblem(error)}`;
  return moveCall(tx, call, { status, error, text, ...(status === 'denied' && { decidedBy: by }) }, by);
}
