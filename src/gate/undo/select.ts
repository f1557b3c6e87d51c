import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { Db } from '../../store/database.ts';
import { fromRow, loadCall, noSuchCall, type PlannedCall } from '../calls/stored-call.ts';
import type { UndoTarget } from '../requests.ts';

/** The name that an undo has in place of a tool's. */
export const UNDO_TOOL = 'undo';

const MAX_CALLS = 10_000;

/** The calls to reverse, in the order in which they were sent. All are of one agent. */
export type Selection = [PlannedCall, ...PlannedCall[]];

/** Other people's calls are for an admin who may also read them. To the rest they look as if they did not exist. */
export async function selectCalls(db: Db, user: OrgUser, target: UndoTarget, ownOnly: boolean): Promise<Selection> {
  const readsOthers = user.viewAllData && !ownOnly;
  const calls =
    'callId' in target
      ? [await oneCall(db, target.callId, readsOthers ? undefined : user.id)]
      : await sentCalls(db, target, readsOthers && user.admin ? undefined : user.id);
  if (!user.admin && calls.some(({ userId }) => userId !== user.id)) {
    throw new ReinsError('policy', 'not_admin', "Only an admin can undo another person's call.", 'Ask an admin.');
  }
  const busy = calls.find(({ status }) => status === 'sending');
  if (busy) {
    const next = 'Wait for its outcome, or end it with `reins stop`, and then undo.';
    throw new ReinsError('input', 'still_sending', `Call ${busy.id} is still being sent.`, next);
  }
  const [first, ...rest] = calls;
  if (first) return [first, ...rest];
  throw await nothingFound(db, target);
}

async function oneCall(db: Db, id: string, owner: string | undefined): Promise<PlannedCall> {
  const call = await loadCall(db, id);
  if (owner !== undefined && call.userId !== owner) throw noSuchCall(id);
  const sent = ['sending', 'succeeded', 'partial', 'unknown'].includes(call.status);
  if (sent && call.plan && call.category === 'action') return call as PlannedCall;
  const why = call.status === 'succeeded' ? 'is a read' : `is ${call.status}`;
  const next = call.status === 'pending' ? 'Deny it instead.' : undefined;
  throw new ReinsError('input', 'nothing_to_undo', `Call ${id} ${why}, so it has changed nothing.`, next);
}

/** A call counts by when it was sent, which can be hours after it was proposed. Earlier undos are not included. */
async function sentCalls(
  db: Db,
  target: Exclude<UndoTarget, { callId: string }>,
  owner: string | undefined,
): Promise<PlannedCall[]> {
  let query = db
    .selectFrom('approvals')
    .innerJoin('calls', 'calls.id', 'approvals.call_id')
    .selectAll('calls')
    .where((row) => row.and({ user_id: owner, category: 'action' }))
    .where('status', 'in', ['sending', 'succeeded', 'partial', 'unknown']);
  if ('conversationId' in target) query = query.where('conversation_id', '=', target.conversationId);
  else {
    query = query.where('agent', '=', target.agent).where('used_at', '>=', Date.parse(target.from));
    if (target.to !== undefined) query = query.where('used_at', '<', Date.parse(target.to));
  }
  const rows = await query
    .orderBy('used_at')
    .orderBy('calls.id')
    .limit(MAX_CALLS + 1)
    .execute();
  if (rows.length <= MAX_CALLS) return (rows.map(fromRow) as PlannedCall[]).filter(({ plan }) => !plan.header.undo);
  const message = `One undo covers at most ${MAX_CALLS} calls, and there are more.`;
  throw new ReinsError('input', 'too_many_calls', message, 'Undo shorter ranges, the latest first.');
}

async function nothingFound(db: Db, target: UndoTarget): Promise<ReinsError> {
  const where = 'agent' in target ? `of the agent ${target.agent} in that time` : 'in that conversation';
  const others = "Other people's calls take an admin with View All Data.";
  const agents = await db.selectFrom('definitions').select('name').distinct().where('type', '=', 'agent').execute();
  const names = agents.map(({ name }) => name);
  const next = 'agent' in target && !names.includes(target.agent) ? suggest(target.agent, names, others) : others;
  return new ReinsError('input', 'nothing_to_undo', `No call ${where} has changed anything that you may undo.`, next);
}
