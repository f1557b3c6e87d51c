import type { Json } from '../../core/json.ts';
import type { Step, StepOutcome } from '../../core/plan.ts';
import type { OrgReader, WriteReply, WriteRequest } from '../../salesforce/org.ts';
import type { OtherServers } from '../servers/other-servers.ts';

export interface SendContext {
  servers(): OtherServers;
  org: OrgReader;
  send(request: WriteRequest): Promise<WriteReply>;
  /** When the recheck last saw each record modified, by id. */
  modifiedAt: ReadonlyMap<string, string>;
  /** Resolves once `value` is on disk, and throws if another process has taken the call over. */
  saveCheckpoint(value: Json): Promise<void>;
  /** Says that the org has long work in hand, so that the gate can use the time. */
  meanwhile(): void;
}

/** The org is done with the step, and its whole answer is here. Reading that takes a while, and may be left for later. */
export type Unread = () => StepOutcome;

/** Carries one claimed step and reads the reply. It sends nothing twice, and whatever it throws counts as unknown. */
export interface Transport<S extends Step = Step> {
  send(step: S, context: SendContext): Promise<StepOutcome | Unread>;
  /** Finds out what became of a step after a crash, from the last checkpoint that it saved. */
  resume?(
    step: S,
    context: SendContext,
    checkpoint: Json | undefined,
  ): Promise<StepOutcome | Unread | typeof NEVER_STARTED>;
}

/** Proven not to have been applied, now or later. The step waits again, to be rechecked and claimed like any other. */
export const NEVER_STARTED = 'never-started';

export function withoutAnswer(reply: Exclude<WriteReply, { outcome: 'answered' }>): StepOutcome {
  return { state: reply.outcome === 'unknown' ? 'unknown' : 'not-sent', problem: reply.problem };
}

export const UNREADABLE: Exclude<StepOutcome, { state: 'done' }> = {
  state: 'unknown',
  problem: { code: 'unreadable_reply', layer: 'salesforce', message: 'The reply did not say what was done.' },
};
