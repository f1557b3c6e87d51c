import { ReinsError } from '../../core/errors.ts';
import { changesRecords, type Plan, type Step } from '../../core/plan.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Transaction } from '../../store/transaction.ts';
import { deletedBy, findCascades } from '../../tools/changes/cascades.ts';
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

/**
 * Replaces a held call by a new one with only some of its card's changes, given by position. If the new one is refused,
 * the old one goes on waiting.
 */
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
  const admission = await admit(gate, await gate.snapshot(), call);
  const { inputSchema } = await usable(gate, admission, assignedTool(admission, call.tool));
  const args = await checkArguments(inputSchema, call.args);
  const plan = await narrowed(gate, admission.org, call, kept);
  const attempt = new Attempt(call, gate.store.clock());
  attempt.earlier = call;
  Object.assign(attempt.call, { args: call.args, toolVersion: call.toolVersion, category: call.category });
  const onHeld = async (tx: Transaction, held: StoredCall): Promise<void> => {
    const latest = await loadPlanned(tx.db, id);
    if (latest.status !== 'pending') throw new ReinsError('input', 'not_revisable', `Call ${id} is ${latest.status}.`);
    const message = `The user kept ${kept.size} of its ${shown.length} changes, as call ${held.id}.`;
    await endWithout(tx, { ...latest, replacedBy: held.id }, 'cancelled', {
      code: 'revised',
      layer: 'policy',
      message,
    });
  };
  return hold(gate, admission, attempt, plan, { args, onHeld }).catch((error) => recordFailure(gate, attempt, error));
}

async function narrowed(gate: GateContext, org: OrgReader, call: PlannedCall, kept: Set<number>): Promise<Plan> {
  const steps: Step[] = [];
  let position = 0;
  for await (const { step } of stepsOf(gate.store.db, call)) {
    steps.push(changesRecords(step) ? { ...step, rows: step.rows.filter(() => kept.has(position++)) } : step);
  }
  const { intent, title, ...rest } = call.plan.header;
  const header = { ...rest, narrowed: true, title: { ...title, values: { ...title.values, count: kept.size } } };
  const doomed = deletedBy(steps);
  if (doomed.size === 0) return { header, steps };
  const { notes, depthOf } = await findCascades(org, doomed);
  const lost = call.card?.changes.find(({ id = '' }, at) => !kept.has(at) && depthOf.has(id));
  if (!lost) return { header: { ...header, notes }, steps };
  const message = `${lost.objectLabel} ${lost.name ?? lost.id} would still be deleted, along with a record that you kept.`;
  throw new ReinsError('input', 'not_revisable', message, 'Drop the record that it belongs to as well.');
}
