import { isSameAccess } from '../access/govern.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { SYSTEM_TOOLS } from '../offer/system-tools.ts';
import { noteExposure } from '../untrusted/exposure.ts';
import { checkArguments } from './arguments.ts';
import { askedAgain } from './keys.ts';
import { noSuchCall, type StoredCall } from './stored-call.ts';
import { ownCall } from './views.ts';

/** The text of these holds nothing that was read from a record. */
const WORDLESS = ['denied', 'expired', 'cancelled', 'stale'];

/** Answers `check_call`. A plain read is not to be had in this way, since the agent's access may have narrowed since. */
export async function checkCall(gate: GateContext, { agent }: Admission, asking: StoredCall): Promise<StoredCall> {
  const id = String((await checkArguments(SYSTEM_TOOLS.check_call.inputSchema, asking.args)).id);
  const checked = await ownCall(gate, asking.userId, id);
  const { plan, status, sharedWith = [] } = checked;
  const wasTold = [checked, ...sharedWith].some((each) => each.agent === agent.name);
  if (!wasTold || !plan || plan.header.undo) throw noSuchCall(id);
  if (isSameAccess(agent, plan.header) || WORDLESS.includes(status)) return again(gate, asking, checked, 'check_call');
  const text = `Call ${id} is ${status}. The rest is kept from this agent, since its access has changed.`;
  return again(gate, asking, { ...checked, text, untrusted: undefined }, 'check_call');
}

/** An earlier call's text reaches a model once more, perhaps in another conversation. */
export function again(
  gate: GateContext,
  asking: StoredCall,
  earlier: StoredCall,
  by: 'key' | 'check_call',
): Promise<StoredCall> {
  return gate.store.commit((tx) => {
    noteExposure(tx, asking, earlier.untrusted);
    return askedAgain(tx, earlier, by);
  });
}
