import type { Json } from '../../core/json.ts';
import { changesRecords, type Plan, type Step } from '../../core/plan.ts';
import type { StepRow } from '../../store/tables.ts';
import type { StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { withGuards } from '../rules/guards.ts';
import { judge } from '../rules/judge.ts';
import { extraWait, type Review } from '../rules/review.ts';
import { Rulebook } from '../rules/rulebook.ts';
import { type Frozen, freeze } from './freeze.ts';

export interface Examined extends Frozen {
  review: Review;
  /** Whether a step goes to another server. */
  remote: boolean;
}

/** Where steps go as they are produced. They are read back, since a rule may ask how many there are in all. */
export interface StepKeeper {
  keep(row: StepRow, step: Step): Promise<void>;
  readBack(stepHashes: string[]): Iterable<Step> | AsyncIterable<Step>;
}

/** Freezes a plan and puts it to the agent's rules. `args` are in their declared types. Throws if a rule refuses. */
export async function examine(
  gate: GateContext,
  { agent, user, connection }: Admission,
  call: StoredCall,
  { header, steps, args }: Plan & { args: Json },
  keeper: StepKeeper,
): Promise<Examined> {
  const org = connection.reader();
  const rulebook = new Rulebook(agent.approvalRules, call, org);
  const touched = new Set<string>();
  let remote = false;
  const guarded = { header, steps: rulebook.isEmpty ? steps : withGuards({ header, steps }, rulebook, org) };
  const { plan, card, size } = await freeze(call, user, guarded, gate.store.clock, (row, step) => {
    if (changesRecords(step)) touched.add(step.object);
    remote ||= step.transport === 'mcp';
    return keeper.keep(row, step);
  });
  const proposal = { call: { ...call, args }, user, header, size, steps: keeper.readBack(plan.stepHashes) };
  const verdict = await judge(rulebook, proposal);
  const objects = [...touched];
  const expiresAt = plan.expiresAt + extraWait(verdict);
  return {
    size,
    remote,
    plan: { ...plan, expiresAt },
    card: { ...card, expiresAt: new Date(expiresAt).toISOString() },
    review: { ...verdict, objects, rules: rulebook.digest(objects) },
  };
}

/** Examines a plan whose steps are kept in memory alone. */
export function examineAside(
  gate: GateContext,
  admission: Admission,
  call: StoredCall,
  plan: Plan & { args: Json },
): Promise<Examined> {
  const steps: Step[] = [];
  return examine(gate, admission, call, plan, {
    keep: async (_, step) => void steps.push(step),
    readBack: () => steps,
  });
}
