import type { JsonObject } from '../../../core/json.ts';
import type { ActionStep } from '../../../core/plan.ts';

/** One use of an invocable action that Salesforce itself provides. */
export function standardAction(name: string, input: JsonObject): ActionStep {
  return { transport: 'action', executor: 'standard', path: `/actions/standard/${name}`, body: { inputs: [input] } };
}
