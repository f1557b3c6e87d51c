import { ReinsError } from '../../core/errors.ts';
import type { RequestObserver } from '../../salesforce/org.ts';
import { isSameAccess } from '../access/govern.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import type { GateContext, Snapshot } from '../context.ts';
import { type Admission, admit, assertRunning, assignedTool, usable } from '../offer/admission.ts';
import { stale } from '../plans/stale.ts';
import { needsSecondPerson, recheckApprover } from '../rules/approvers.ts';
import { Rulebook } from '../rules/rulebook.ts';
import { admitUndo } from '../undo/admission.ts';

/**
 * The same tests as on the way in, since rights and definitions may have changed while the call waited. An approval
 * counts only under the rules that asked for it and, until it is `claimed`, only while its approver could still give it.
 */
export async function authorize(
  gate: GateContext,
  call: PlannedCall,
  { claimed, observe }: { claimed: boolean; observe: RequestObserver },
): Promise<Admission> {
  const snapshot = await gate.snapshot();
  const { header, review } = call.plan;
  const admission = await (header.undo ? admitUndo : admitAgain)(gate, snapshot, call, observe);
  const org = admission.connection.reader(observe);
  if (new Rulebook(admission.agent.approvalRules, call, org).digest(review.objects) !== review.rules) {
    throw ReinsError.from(stale('rules_changed', "The agent's approval rules were changed"));
  }
  // Once a call is under way its own changes may have hidden records from the approver.
  if (!claimed && needsSecondPerson(call)) await recheckApprover(gate, call, snapshot, org);
  return admission;
}

async function admitAgain(
  gate: GateContext,
  snapshot: Snapshot,
  call: PlannedCall,
  observe: RequestObserver,
): Promise<Admission> {
  assertRunning(snapshot, call);
  const admission = await admit(gate, snapshot, call, observe);
  const { agent, user } = admission;
  const { orgId, header, recipients } = call.plan;
  const tool = assignedTool(admission, call.tool);
  if (tool.version !== call.toolVersion || user.org.id !== orgId) {
    throw ReinsError.from(stale('tool_changed', `${call.tool} was changed`));
  }
  await usable(gate, admission, tool);
  if (!isSameAccess(agent, header) || (recipients === 'any' && agent.recipients !== 'any')) {
    throw ReinsError.from(stale('access_changed', `The access of the agent ${agent.name} was changed`));
  }
  return admission;
}
