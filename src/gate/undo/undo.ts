import { ReinsError } from '../../core/errors.ts';
import { Attempt } from '../calls/attempt.ts';
import { recordFailure } from '../calls/enter.ts';
import type { StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import { hold } from '../plans/hold.ts';
import type { UndoRequest, UndoTarget } from '../requests.ts';
import { sweep } from '../sending/lapses.ts';
import { admitUndo } from './admission.ts';
import { alreadyUndone, withoutUndone } from './earlier-undos.ts';
import { undoHeader } from './header.ts';
import { History } from './history.ts';
import { Reversal } from './reversal.ts';
import { selectCalls, UNDO_TOOL } from './select.ts';

/** Proposes the reversal of what some calls did, as a held call of the person who asks. A refusal is a call too. */
export async function undo(gate: GateContext, request: UndoRequest): Promise<StoredCall> {
  const { userId, channel, target, ownOnly = false } = request;
  const { db, clock } = gate.store;
  const attempt = new Attempt({ userId, channel, agent: '', tool: UNDO_TOOL }, clock());
  const { call } = attempt;
  Object.assign(call, { category: 'action', args: ownOnly ? { ...target, ownOnly } : target });
  try {
    checkRange(target);
    const { user } = await gate.actor(userId);
    await sweep(gate);
    const selected = await selectCalls(db, user, target, ownOnly);
    call.agent = selected[0].agent;
    if (user.admin) call.despiteStops = true;
    const admission = await admitUndo(gate, await gate.snapshot(), call, attempt.observe);
    const remaining = await withoutUndone(db, selected);
    const history = await History.read(db, remaining);
    if (history.rows === 0 && remaining.undos.length > 0) throw alreadyUndone(remaining.undos);
    const header = await undoHeader(db, remaining, history);
    const steps = new Reversal(admission.org, history).steps();
    return await hold(gate, admission, attempt, { header, steps });
  } catch (error) {
    return recordFailure(gate, attempt, error);
  }
}

function checkRange(target: UndoTarget): void {
  if (!('agent' in target)) return;
  const end = target.to === undefined ? Number.POSITIVE_INFINITY : Date.parse(target.to);
  if (Date.parse(target.from) < end) return;
  const next = 'Give times such as 2027-01-31T14:00:00Z, the earlier one first.';
  throw new ReinsError('input', 'invalid_range', 'That is not a range of time.', next);
}
