import { type Problem, ReinsError } from '../core/errors.ts';
import { suggest } from '../core/nearest.ts';
import { isId, longId } from '../salesforce/ids.ts';
import type { StopRow } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { endWithout, openCalls, updateCall } from './calls/stored-call.ts';
import type { GateContext, Snapshot } from './context.ts';
import { abandonSteps } from './plans/steps.ts';
import { namesUser } from './users.ts';

export interface StopRequest {
  scope: StopRow['scope'];
  /** An agent, a tool, or a username or user id. */
  target?: string | undefined;
  /** Who is acting: a user's id, or a word for the operator of the machine. */
  by: string;
  reason?: string | undefined;
}

export interface Stop {
  scope: StopRow['scope'];
  target: string;
  by: string;
  reason?: string;
  at: string;
}

export interface StopResult {
  /** Approved calls that will now never be sent. */
  cancelled: string[];
  /** Calls whose request had already left, and may still land. */
  sending: string[];
}

interface Subject {
  userId: string;
  agent: string;
  tool?: string;
  /** Only a stop of the user themselves then counts. */
  despiteStops?: boolean | undefined;
}

export function stoppedBy(stops: StopRow[], subject: Subject): Problem | undefined {
  const targets = { all: '', agent: subject.agent, tool: subject.tool, user: subject.userId };
  const stop = stops.find(
    ({ scope, target }) => targets[scope] === target && (!subject.despiteStops || scope === 'user'),
  );
  if (!stop) return undefined;
  const what = { all: 'Reins', agent: `The agent ${stop.target}`, tool: `The tool ${stop.target}`, user: 'This user' };
  return {
    code: 'stopped',
    layer: 'policy',
    message: `${what[stop.scope]} is stopped${stop.reason ? `: ${stop.reason}` : '.'}`,
    next: 'Do not retry. An admin can lift the stop with `reins resume`.',
  };
}

/** The same test inside a commit, where no stop can slip in after it. It needs no query while `known` is current. */
export async function stoppedAtCommit(
  tx: Transaction,
  subject: Subject,
  known?: Snapshot,
): Promise<Problem | undefined> {
  const stops = known?.epoch === tx.epoch ? known.stops : await tx.db.selectFrom('stops').selectAll().execute();
  return stoppedBy(stops, subject);
}

export async function stop(gate: GateContext, request: StopRequest): Promise<StopResult> {
  const { scope, by, reason = null } = request;
  const target = await resolveTarget(gate, request);
  return gate.store.commit(async (tx) => {
    const row = { scope, target, stopped_by: by, reason, stopped_at: tx.now };
    await tx.db
      .insertInto('stops')
      .values(row)
      .onConflict((conflict) => conflict.columns(['scope', 'target']).doNothing())
      .execute();
    tx.advanceEpoch();
    tx.audit({ type: 'stop.set', userId: by, payload: { scope, target, reason } });
    const result: StopResult = { cancelled: [], sending: [] };
    for (const call of await openCalls(tx.db, ['approved', 'sending'])) {
      // An undo gets past the stops that its approver knew of, and no later one.
      const problem = stoppedBy([row], { ...call, despiteStops: false });
      if (!problem) continue;
      if (call.despiteStops) await updateCall(tx, call, { despiteStops: false });
      if (call.status === 'approved') await endWithout(tx, call, 'cancelled', problem, by);
      // Settled here rather than at the next step, so that a quick `resume` does not let the rest through.
      else await abandonSteps(tx, call.id, 'waiting', { state: 'not-sent', problem });
      result[call.status === 'approved' ? 'cancelled' : 'sending'].push(call.id);
    }
    return result;
  });
}

/** Lifts that one stop, and says whether it was set. Narrower and wider stops stay. */
export async function resume(gate: GateContext, request: StopRequest): Promise<boolean> {
  const { scope, by } = request;
  const exact = (await gate.snapshot()).stops.find((set) => set.scope === scope && set.target === request.target);
  const target = exact?.target ?? (await resolveTarget(gate, request));
  return gate.store.commit(async (tx) => {
    const lifted = await tx.db
      .deleteFrom('stops')
      .where((row) => row.and({ scope, target }))
      .executeTakeFirst();
    if (lifted.numDeletedRows === 0n) return false;
    tx.advanceEpoch();
    tx.audit({ type: 'stop.lifted', userId: by, payload: { scope, target } });
    return true;
  });
}

export function toStop({ scope, target, stopped_by, reason, stopped_at }: StopRow): Stop {
  return { scope, target, by: stopped_by, ...(reason && { reason }), at: new Date(stopped_at).toISOString() };
}

/** A misspelt name is refused: a stop that stops nothing must not look as if it had worked. */
async function resolveTarget(gate: GateContext, { scope, target = '' }: StopRequest): Promise<string> {
  if (scope === 'all') return '';
  let names: string[];
  if (scope === 'user') {
    const users = await gate.store.db.selectFrom('users').select(['id', 'username']).execute();
    const id =
      users.find((user) => namesUser(target, user))?.id ?? (isId(target) && target.startsWith('005') && longId(target));
    if (id) return id;
    names = users.map(({ username }) => username);
  } else {
    const { catalog } = await gate.snapshot();
    names = [...(scope === 'agent' ? catalog.agents : catalog.tools).keys()];
    if (names.includes(target)) return target;
  }
  const next = suggest(target, names, 'Check the name, or stop everything with `reins stop`.');
  throw new ReinsError('input', `unknown_${scope}`, `Reins knows no ${scope} "${target}".`, next);
}
