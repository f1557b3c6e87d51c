import { ReinsError } from '../../core/errors.ts';
import type { Agent } from '../../definitions/catalog.ts';
import { catalogOf } from '../../definitions/load-catalog.ts';
import type { RequestObserver } from '../../salesforce/org.ts';
import type { StoredCall } from '../calls/stored-call.ts';
import type { GateContext, Snapshot } from '../context.ts';
import { type Admission, admit, assertRunning } from '../offer/admission.ts';

/**
 * The test that an undo passes when it is proposed and again when it is sent. It needs no tool. An admin's needs no
 * agent either, since one that did harm may have been retired.
 */
export async function admitUndo(
  gate: GateContext,
  snapshot: Snapshot,
  call: StoredCall,
  observe: RequestObserver,
): Promise<Admission> {
  assertRunning(snapshot, call);
  const actor = await gate.actor(call.userId, observe);
  if (!actor.user.admin) {
    if (!call.despiteStops) return admit(gate, snapshot, call, observe);
    throw new ReinsError('policy', 'not_admin', 'This undo was proposed by an admin, and you no longer are one.');
  }
  return { ...actor, session: call, snapshot, agent: snapshot.catalog.agents.get(call.agent) ?? blank(call.agent) };
}

function blank(name: string): Agent {
  return catalogOf([{ definition: { agent: name }, version: 0 }]).agents.get(name) as Agent;
}
