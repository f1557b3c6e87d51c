import { ReinsError } from '../core/errors.ts';
import type { Tool } from '../definitions/catalog.ts';
import { catalogOf } from '../definitions/load-catalog.ts';
import { enter } from './calls/enter.ts';
import type { StoredCall } from './calls/stored-call.ts';
import { GateContext, type Snapshot } from './context.ts';
import type { CallRequest } from './requests.ts';

/** No saved agent can have a name with a space. Like any new agent, it serves only admins. */
const TRIAL_AGENT = 'Tool Builder';

export interface TrialRequest extends Pick<CallRequest, 'userId' | 'channel' | 'recordId' | 'args'> {
  /** A read that need not be saved. */
  tool: Tool;
}

/** The gate as it would be with one agent that has one tool. Stops, budgets and the audit are the real ones. */
class TrialContext extends GateContext {
  readonly #tool: Tool;

  constructor(gate: GateContext, tool: Tool) {
    super(gate.options);
    this.#tool = { ...tool, scope: { ...tool.scope, channels: [], agents: [] } };
  }

  override async snapshot(): Promise<Snapshot> {
    const { name } = this.#tool;
    // A person types a trial's arguments, so no model carries outsiders' text from one to the next.
    const definition = { agent: TRIAL_AGENT, tools: [name], untrusted: { hours: 0 } };
    const { agents } = catalogOf([{ definition, version: 0 }]);
    return { ...(await super.snapshot()), catalog: { agents, tools: new Map([[name, this.#tool]]) } };
  }
}

export async function trial(gate: GateContext, { tool, ...request }: TrialRequest): Promise<StoredCall> {
  if (tool.category !== 'read') {
    throw new ReinsError('policy', 'not_a_read', `${tool.name} is an action, so it runs only once it is saved.`);
  }
  return enter(new TrialContext(gate, tool), { ...request, agent: TRIAL_AGENT, tool: tool.name });
}
