import { type Problem, ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import type { Plan, Step } from '../../core/plan.ts';
import type { Catalog } from '../../definitions/catalog.ts';
import { isOutage } from '../../salesforce/org.ts';
import { checkArguments } from '../calls/arguments.ts';
import { runContext } from '../calls/enter.ts';
import { loadCall, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext, Snapshot } from '../context.ts';
import { admit, assignedTool, usable } from '../offer/admission.ts';
import { examineAside } from './examine.ts';
import { needsNoPerson } from './pending.ts';
import { stepsOf } from './steps.ts';

/** What the gate would do with a call. */
export interface Treatment {
  outcome: 'refused' | 'second-person' | 'held' | 'let-through';
  error?: Problem | undefined;
}

export type Rehearsal = { args: Json; saved: Treatment; changed: Treatment } | { skipped: 'signed_out' | 'too_large' };

const MOST_ROWS = 2000;

/**
 * Puts an earlier call to the saved definitions and to `changed`, as its own user. It reads the org, and sends and
 * stores nothing. Stops and budgets play no part. The channel vouches for whoever learns the result.
 */
export async function rehearse(gate: GateContext, callId: string, changed: Catalog): Promise<Rehearsal> {
  const call = await loadCall(gate.store.db, callId);
  if (Object.values(call.card?.counts ?? {}).some((rows) => rows > MOST_ROWS)) return { skipped: 'too_large' };
  if (!(await gate.isSignedIn(call.userId))) return { skipped: 'signed_out' };
  const snapshot = await gate.snapshot();
  // A call that was applied has itself changed its records, perhaps so that it cannot be planned again. What the saved
  // definitions hold against it for that reason is not held against the changed ones.
  const outdated = new Set<string>();
  const saved = await rule(gate, snapshot, call, (code) => Boolean(outdated.add(code)));
  return {
    args: call.args,
    saved,
    changed: await rule(gate, { ...snapshot, catalog: changed }, call, (code) => outdated.has(code)),
  };
}

async function rule(
  gate: GateContext,
  snapshot: Snapshot,
  call: StoredCall,
  excuses: (code: string) => boolean,
): Promise<Treatment> {
  try {
    const admission = await admit(gate, snapshot, call);
    const tool = assignedTool(admission, call.tool);
    const prepared = await usable(gate, admission, tool);
    const args = await checkArguments(prepared.inputSchema, call.args);
    const applied = await appliedPlan(gate, call);
    const fresh = await drawn(prepared.run(args, runContext(gate, admission, call))).catch((error) => {
      if (applied && isRefusal(error) && excuses(error.problem.code)) return applied;
      throw error;
    });
    if (!fresh) return { outcome: 'let-through' };
    // Rules ask what changes, and for an applied call only the plan of its day still says that.
    const asked = { ...call, category: tool.category };
    const examined = await examineAside(gate, admission, asked, { ...(applied ?? fresh), args });
    if (examined.review.approvers.length > 0) return { outcome: 'second-person' };
    const history = { exposure: call.card?.untrusted ?? [], repeats: call.card?.repeatOf !== undefined };
    return { outcome: examined.size === 0 || needsNoPerson(tool.category, examined, history) ? 'let-through' : 'held' };
  } catch (error) {
    if (isRefusal(error)) return { outcome: 'refused', error: error.problem };
    throw error;
  }
}

function isRefusal(error: unknown): error is ReinsError {
  return error instanceof ReinsError && !isOutage(error) && error.problem.layer !== 'reins';
}

/** The whole plan, since a step can be refused as it is made. A plain read has none. */
async function drawn(running: Promise<Plan | { text: string }>): Promise<Plan | undefined> {
  const result = await running;
  if (!('header' in result)) return undefined;
  const steps: Step[] = [];
  for await (const step of result.steps) steps.push(step);
  return { header: result.header, steps };
}

async function appliedPlan({ store }: GateContext, { id, status, plan }: StoredCall): Promise<Plan | undefined> {
  if (!plan || !['succeeded', 'partial', 'unknown'].includes(status)) return undefined;
  const steps: Step[] = [];
  for await (const { step } of stepsOf(store.db, { id, plan })) steps.push(step);
  return { header: plan.header, steps };
}
