import { sql } from 'kysely';
import { isOpen } from '../../core/call.ts';
import { ReinsError } from '../../core/errors.ts';
import { longId } from '../../salesforce/ids.ts';
import type { GateContext } from '../context.ts';
import type { CallFilter } from '../requests.ts';
import { isApprover } from '../rules/approvers.ts';
import { isLapsed, settleLapsed, sweep } from '../sending/lapses.ts';
import { fromRow, loadCall, loadPlanned, noSuchCall, type StoredCall } from './stored-call.ts';

const DEFAULT_PAGE = 50;
const MAX_PAGE = 500;

/** Another user's call is reported as missing, so that an id gives nothing away. It needs no org. */
export async function ownCall(gate: GateContext, userId: string, id: string): Promise<StoredCall> {
  const call = await loadCall(gate.store.db, id);
  if (call.userId !== userId) throw noSuchCall(id);
  return current(gate, call);
}

/** A call's content is for its user, for holders of View All Data, and for the second person whom it waits for. */
export async function visibleCall(gate: GateContext, userId: string, id: string): Promise<StoredCall> {
  const call = await loadCall(gate.store.db, id);
  const own = call.userId === userId;
  if (own || (await gate.actor(userId)).user.viewAllData || (await isApprover(gate, userId, call)))
    return current(gate, call);
  throw noSuchCall(id);
}

async function current({ store }: GateContext, call: StoredCall): Promise<StoredCall> {
  if (!isLapsed(call, store.clock())) return call;
  return store.commit(async (tx) => settleLapsed(tx, await loadPlanned(tx.db, call.id)));
}

/** Newest first. */
export async function listCalls(gate: GateContext, userId: string, filter: CallFilter): Promise<StoredCall[]> {
  const statuses = filter.toApprove ? ['pending' as const] : filter.statuses;
  const { agent, tool, channel, conversationId, recordId, everyone, toApprove, before } = filter;
  if (everyone && !(await gate.actor(userId)).user.viewAllData) {
    throw new ReinsError(
      'policy',
      'not_permitted',
      "Reading other people's calls takes View All Data.",
      'List your own.',
    );
  }
  await sweep(gate);
  const { db } = gate.store;
  const equal = {
    user_id: everyone || toApprove ? undefined : userId,
    agent,
    tool,
    channel,
    conversation_id: conversationId,
  };
  let query = db
    .selectFrom('calls')
    .selectAll()
    .where((row) => row.and(equal));
  if (statuses?.length) query = query.where('status', 'in', statuses);
  if (statuses?.length && statuses.every(isOpen)) {
    query = query.where('id', 'in', db.selectFrom('calls').select('id').where('open_intent', 'is not', null));
  }
  if (filter.category) query = query.where('category', '=', filter.category);
  const notable = filter.category === 'action' || (statuses?.length && !statuses.includes('succeeded'));
  // It follows from the filters above. Written as the index calls_notable has it, it skips every successful read.
  if (notable) query = query.where(sql<boolean>`(category = 'action' or status <> 'succeeded')`);
  if (recordId) {
    const touching = db.selectFrom('call_records').select('call_id');
    query = query.where('id', 'in', touching.where('record_id', '=', longId(recordId)));
  }
  if (before) query = query.where('id', '<', before);
  const limit = Math.min(filter.limit ?? DEFAULT_PAGE, MAX_PAGE);
  query = query.orderBy('id', 'desc');
  if (!toApprove) return (await query.limit(limit).execute()).map(fromRow);
  return approvable(gate, userId, (await query.where('user_id', '!=', userId).execute()).map(fromRow), limit);
}

/** One at a time, since each may take requests to the org. */
async function approvable(
  gate: GateContext,
  userId: string,
  calls: StoredCall[],
  limit: number,
): Promise<StoredCall[]> {
  const found: StoredCall[] = [];
  for (const call of calls) {
    if (found.length < limit && (await isApprover(gate, userId, call))) found.push(call);
  }
  return found;
}
