import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Problem, ReinsError, toProblem } from '../../core/errors.ts';
import { type Json, sha256 } from '../../core/json.ts';
import { changesRecords, type RowResult, type Step, type StepOutcome } from '../../core/plan.ts';
import type { OrgConnection, RequestObserver } from '../../salesforce/org.ts';
import type { Transaction } from '../../store/transaction.ts';
import { loadPlanned, type PlannedCall, updateCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import { indexRecords } from '../plans/hold.ts';
import { type StoredStep, sizeOf, updateStep } from '../plans/steps.ts';
import { transportFor } from '../transports/list.ts';
import { NEVER_STARTED, type SendContext, type Unread } from '../transports/transport.ts';
import { stillMine } from './claims.ts';
import { INTERRUPTED } from './lapses.ts';
import { persist } from './persist.ts';

const NOTHING_LEFT: StepOutcome = { state: 'done', rows: [] };

interface Sender {
  gate: GateContext;
  call: PlannedCall;
  connection: OrgConnection;
  observe: RequestObserver;
  meanwhile?: SendContext['meanwhile'];
}

/** Stored with the claim, so that another process can tell exactly what was sent. */
interface Checkpoint {
  skipped: [position: number, why: Problem][];
  transport?: Json;
}

export function startCheckpoint(skipped: Map<number, Problem>): string {
  return JSON.stringify({ skipped: [...skipped] } satisfies Checkpoint);
}

/** Sends a claimed step, once, and records what came of it. For a job that has ended, the caller is given that to do. */
export async function sendStep(
  sender: Sender,
  stored: StoredStep,
  modifiedAt?: Map<string, string>,
): Promise<StepOutcome | (() => Promise<StepOutcome>)> {
  const { step, context, record } = deliveryOf(sender, stored, modifiedAt);
  const reply = sizeOf(step) === 0 ? NOTHING_LEFT : await transportFor(step).send(step, context).catch(unknownOutcome);
  return typeof reply === 'function' ? () => record(reply) : record(reply);
}

/** Picks up a step that a dead process had claimed. Unless its transport can tell what became of it, it is unknown. */
export async function resumeStep(sender: Sender, stored: StoredStep): Promise<void> {
  const { step, context, checkpoint, record } = deliveryOf(sender, stored, undefined);
  const found =
    sizeOf(step) === 0
      ? NOTHING_LEFT
      : await transportFor(step).resume?.(step, context, checkpoint).catch(unknownOutcome);
  if (found !== NEVER_STARTED) {
    await record(found ?? { state: 'unknown', problem: INTERRUPTED });
    return;
  }
  await sender.gate.store.commit(async (tx) => {
    const key = { call_id: sender.call.id, position: stored.position };
    if (await stillMine(tx, sender.call))
      await updateStep(tx, key, ['sending'], { state: 'waiting', checkpoint: null });
  });
}

interface Delivery {
  /** Without the rows that are skipped. */
  step: Step;
  context: SendContext;
  checkpoint: Json | undefined;
  record(reply: StepOutcome | Unread): Promise<StepOutcome>;
}

function deliveryOf(
  { gate, call, connection, observe, meanwhile = () => {} }: Sender,
  { step, position, checkpoint: saved }: StoredStep,
  modifiedAt: Map<string, string> | undefined,
): Delivery {
  const checkpoint: Checkpoint = JSON.parse(saved ?? startCheckpoint(new Map()));
  const skipped = new Map(checkpoint.skipped);
  const remaining = changesRecords(step) ? { ...step, rows: step.rows.filter((_, at) => !skipped.has(at)) } : step;
  const context: SendContext = {
    servers: () => gate.servers,
    org: connection.reader(observe),
    send: (request) => connection.send(request, observe),
    meanwhile,
    modifiedAt: modifiedAt ?? new Map(),
    saveCheckpoint: (transport) =>
      gate.store.commit(async (tx) => {
        const changes = { checkpoint: JSON.stringify({ ...checkpoint, transport }) };
        const kept =
          (await stillMine(tx, call)) && (await updateStep(tx, { call_id: call.id, position }, ['sending'], changes));
        if (!kept) throw ReinsError.from(INTERRUPTED);
      }),
  };
  const record = async (given: StepOutcome | Unread): Promise<StepOutcome> => {
    const reply = typeof given === 'function' ? await read(given).catch(unknownOutcome) : given;
    const outcome = reply.state === 'done' ? withSkipped(step, reply.rows, skipped) : reply;
    await persist(gate, (tx) => recordOutcome(tx, call.id, { step, position }, outcome));
    return outcome;
  };
  return { step: remaining, context, checkpoint: checkpoint.transport, record };
}

async function read(unread: Unread): Promise<StepOutcome> {
  const outcome = unread();
  // Storing it takes as long again, and other calls get their turn in between.
  await nextTurn();
  return outcome;
}

function unknownOutcome(error: unknown): StepOutcome {
  const problem = toProblem(error);
  if (problem.code === 'database_unavailable') throw error;
  return { state: 'unknown', problem };
}

function withSkipped(step: Step, results: RowResult[], skipped: Map<number, Problem>): StepOutcome {
  if (results.length + skipped.size !== sizeOf(step)) {
    const message = `The reply had ${results.length} results for ${sizeOf(step) - skipped.size} rows.`;
    return { state: 'unknown', problem: { code: 'unreadable_reply', layer: 'salesforce', message } };
  }
  if (!changesRecords(step)) return { state: 'done', rows: results };
  let next = 0;
  const rows = step.rows.map(({ id }, at): RowResult => {
    const result = skipped.has(at) ? undefined : results[next++];
    if (!result) return { outcome: 'skipped', id, problem: skipped.get(at) };
    return result.id === undefined ? { ...result, id } : result;
  });
  return { state: 'done', rows };
}

/** Needs no lease: a late reply is still the truth about its step. */
async function recordOutcome(
  tx: Transaction,
  callId: string,
  { step, position }: Pick<StoredStep, 'step' | 'position'>,
  outcome: StepOutcome,
): Promise<void> {
  const rows = outcome.state === 'done' ? outcome.rows : [];
  const count = (wanted: RowResult['outcome']): number => rows.filter((row) => row.outcome === wanted).length;
  const tally = { state: outcome.state, succeeded: count('succeeded'), skipped: count('skipped') };
  const changes = { ...tally, outcome: JSON.stringify(outcome) };
  if (!(await updateStep(tx, { call_id: callId, position }, ['sending', 'unknown'], changes))) return;
  const call = await loadPlanned(tx.db, callId);
  const { done = 0, total = 0 } = call.progress ?? {};
  await updateCall(tx, call, { progress: { done: Math.min(total, done + sizeOf(step)), total } });
  await indexRecords(
    tx,
    callId,
    rows.flatMap(({ id }) => id ?? []),
  );
  const payload = { position, ...tally, size: sizeOf(step), outcomeHash: sha256(changes.outcome) };
  tx.audit({ type: 'step.ended', userId: call.userId, agent: call.agent, tool: call.tool, callId, payload });
}
