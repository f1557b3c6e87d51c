import type { OrgRequest } from '../../core/call.ts';
import { describeProblem, type Problem } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { CallRequest } from '../requests.ts';
import { markWhole } from '../untrusted/mark.ts';
import type { UntrustedWatch } from '../untrusted/watch.ts';
import type { CallKey } from './keys.ts';
import type { StoredCall } from './stored-call.ts';

const MAX_NAME_LENGTH = 128;
export const MAX_REQUESTS_KEPT = 100;

/** A call on its way into the gate. It collects what is known so far, so that a refusal at any point is recorded whole. */
export class Attempt {
  readonly call: StoredCall;
  key: CallKey | undefined;
  /** The call that a person renewed or narrowed into this one. */
  earlier: StoredCall | undefined;
  watch: UntrustedWatch | undefined;
  /** Whether the tool reaches data that Reins cannot see into. */
  opaque = false;
  readonly #started = performance.now();

  constructor({ userId, agent, tool, channel, recordId, conversationId }: CallRequest, now: number) {
    const at = new Date(now).toISOString();
    this.call = {
      id: newId(now),
      status: 'refused',
      text: '',
      userId,
      agent: agent.slice(0, MAX_NAME_LENGTH),
      tool: tool.slice(0, MAX_NAME_LENGTH),
      toolVersion: 0,
      category: 'read',
      channel,
      args: null,
      recordId: recordId?.slice(0, MAX_NAME_LENGTH),
      conversationId,
      orgRequests: [],
      ms: 0,
      createdAt: at,
      updatedAt: at,
    };
  }

  readonly observe = (request: OrgRequest): void => {
    if (this.call.orgRequests.length < MAX_REQUESTS_KEPT) this.call.orgRequests.push(request);
  };

  ending(outcome: Partial<StoredCall> & Pick<StoredCall, 'status' | 'text'>): StoredCall {
    return { ...this.call, ...outcome, ms: Math.round(performance.now() - this.#started) };
  }

  failing(status: 'refused' | 'failed', error: Problem): StoredCall {
    return this.marked(this.ending({ status, error, text: describeProblem(error) }), error.message);
  }

  /** Marks the call's text if `quoting`, the part of it that can hold a record's values, has any that are untrusted. */
  marked(call: StoredCall, quoting: string): StoredCall {
    const untrusted = [...new Set([...(this.earlier?.untrusted ?? []), ...(this.watch?.sourcesIn(quoting) ?? [])])];
    return untrusted.length === 0 ? call : { ...call, untrusted, text: markWhole(call.text, untrusted) };
  }
}
