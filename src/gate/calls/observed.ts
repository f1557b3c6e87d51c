import type { Call } from '../../core/call.ts';
import { type Labels, observed } from '../../core/telemetry.ts';

/** Traces work on a call by what the call is and how it ended. */
export function observedCall<T extends Call>(name: string, work: () => Promise<T>): Promise<T> {
  return observed<T>({ name, outcome: labelsOf }, work);
}

/** The names in a refused call may be anything that a model made up. */
function labelsOf({ id, agent, tool, channel, status, error }: Call): Labels {
  return { id, channel, status, code: error?.code, ...(status !== 'refused' && { agent, tool }) };
}
