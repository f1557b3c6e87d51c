import { ReinsError } from '../../core/errors.ts';
import { changesRecords, type Step } from '../../core/plan.ts';
import { checkArguments } from '../calls/arguments.ts';
import { Attempt } from '../calls/attempt.ts';
import { enter, recordFailure } from '../calls/enter.ts';
import { endWithout, loadPlanned, type PlannedCall, type StoredCall } from '../calls/stored-call.ts';
import { ownCall } from '../calls/views.ts';
import type { GateContext } from '../context.ts';
import { admit, assignedTool, usable } from '../offer/admission.ts';
import type { UndoTarget } from '../requests.ts';
import { undo } from '../undo/undo.ts';
import { hold } from './hold.ts';
import { stepsOf } from './steps.ts';

/** Asks the same again, for a fresh card with today's values. */
export async function renew(gate: GateContext, userId: string, id: string): Promise<StoredCall> {
  const call = await ownCall(gate, userId, id);
  if (!['stale', 'expired', 'cancelled', 'failed'].includes(call.status) || !call.card) {
    const message = `Call ${id} is ${call.status}. Only an action that is stale, expired, cancelled or failed can be renewed.`;
    throw new ReinsError('input', 'not_renewable', message);
  }
  if (call.plan?.header.narrowed) {
    const message = `Call ${id} held only some of the rows that were asked for.`;
    throw new ReinsError('input', 'not_renewable', message, 'Ask for those rows again.');
  }
  if (call.plan?.header.undo) {
    const { ownOnly, ...target } = call.args as UndoTarget & { ownOnly?: boolean };
    return undo(gate, { userId, channel: call.channel, target, ownOnly });
  }
  return enter(gate, call, call);
}

/** Replaces a held call by a new one with only some of its card's changes, given by position. */
export async function revise(gate: GateContext, userId: string, id: string, keep: number[]): Promise<StoredCall> {
  const call = (await ownCall(gate, userId, id)) as PlannedCall;
  if (call.plan?.header.undo) {
    const message = 'An undo cannot be narrowed, since its changes depend on each other.';
    throw new ReinsError('input', 'not_revisable', message, 'Deny it, and undo the calls one at a time.');
  }
  const kept = new Set(keep);
  const shown = call.card?.changes ?? [];
  if (call.status !== 'pending' || call.plan.header.lane || kept.size === 0 || !keep.every((at) => shown[at])) {
    const message = 'Only a pending card that lists each of its changes can be narrowed, to at least one of them.';
    throw new ReinsError('input', 'not_revisable', message, 'Deny it, and ask for what you want.');
  }
  if (kept.size === shown.length) return call;
  const steps: Step[] = [];
  let position = 0;
  for await (const { step } of stepsOf(gate.store.db, call)) {
    steps.push(changesRecords(step) ? { ...step, rows: step.rows.filter(() => kept.has(position++)) } : step);
  }
  const admission = await admit(gate, await gate.snapshot(), call);
  const attempt = new Attempt(call, gate.store.clock());
  attempt.earlier = call;
  const { inputSchema } = await usable(gate, admission, assignedTool(admission, call.tool));
  const args = await checkArguments(inputSchema, call.args);
  Object.assign(attempt.call, { args: call.args, toolVersion: call.toolVersion, category: call.category });
  await gate.store.commit(async (tx) => {
    const latest = await loadPlanned(tx.db, id);
    if (latest.status !== 'pending') throw new ReinsError('input', 'not_revisable', `Call ${id} is ${latest.status}.`);
    const message = `The user kept ${kept.size} of its ${shown.length} changes, as call ${attempt.call.id}.`;
    const replaced = { ...latest, replacedBy: attempt.call.id };
    await endWithout(tx, replaced, 'cancelled', { code: 'revised', layer: 'policy', message });
  });
  const { intent, title, ...rest } = call.plan.header;
  const header = { ...rest, narrowed: true, title: { ...title, values: { ...title.values, count: kept.size } } };
  return hold(gate, admission, attempt, { header, steps }, { args }).catch((error) =>
    recordFailure(gate, attempt, error),
  );
}
