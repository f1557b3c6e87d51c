import { type Call, type CallStatus, isOpen } from '../core/call.ts';
import type { Gate } from '../gate/gate.ts';
import type { Session } from '../gate/requests.ts';
import { argumentsOf, type Entry, type Reply, resultsIn, type ToolResult, type ToolUse, toolUses } from './entries.ts';
import type { Emit } from './events.ts';
import type { Log } from './log.ts';

const MALFORMED = 'The arguments were not a valid JSON object.';

/** A turn's dealings with the gate. */
export class ToolCalls {
  readonly #gate: Gate;
  readonly #session: Session;
  readonly #log: Log;
  readonly #emit: Emit;
  /** The latest that this turn has seen of each call. */
  readonly #seen = new Map<string, Call>();

  constructor(gate: Gate, session: Session, log: Log, emit: Emit) {
    this.#gate = gate;
    this.#session = session;
    this.#log = log;
    this.#emit = emit;
  }

  /**
   * Makes the calls of a stored reply: `reads` at once, all others in the model's order. Each has a key that is made
   * of its place in the log, so after a crash this returns the same calls and makes no new ones.
   */
  async make(reply: Reply & Entry, reads: ReadonlySet<string>): Promise<void> {
    let previous: Promise<unknown> = Promise.resolve();
    const making = toolUses(reply).map((use, index) => {
      const call = (): Promise<ToolResult> => this.#call(use, `chat:${this.#log.id}:${reply.position}:${index}`);
      if (reads.has(use.tool)) return call();
      const queued = previous.then(call);
      previous = queued;
      return queued;
    });
    // Should one fail, the turn must not end while the others are still under way.
    await Promise.allSettled(making);
    this.#record('results', await Promise.all(making));
  }

  /** Records what has become of open calls, and the calls that the user made from their cards by renewing or narrowing. */
  async catchUp(): Promise<void> {
    const { open } = this.#log.state;
    const outcomes: ToolResult[] = [];
    for (const { id, tool, callId, status } of open) {
      const call = await this.#gate.get(this.#session.userId, callId);
      this.#seen.set(call.id, call);
      if (call.status !== status) outcomes.push(this.#report(id, tool, call));
    }
    for (const call of await this.#madeByUser()) outcomes.push(this.#report(call.id, call.tool, call));
    if (outcomes.length > 0) this.#record('outcomes', outcomes);
  }

  /** The calls that have no outcome yet, among those that these entries tell of, or among all. */
  waiting(entries?: Entry[]): Call[] {
    const ids = new Set((entries ? resultsIn(entries) : this.#log.state.open).map(({ callId }) => callId));
    return [...ids].flatMap((id) => this.#seen.get(id) ?? []).filter(({ status }) => isWaiting(status));
  }

  async #call(use: ToolUse, key: string): Promise<ToolResult> {
    const { id, tool } = use;
    const args = argumentsOf(use);
    this.#emit({ type: 'tool-started', id, tool, args });
    const result = this.#report(id, tool, await this.#gate.call({ ...this.#session, tool, args, key }));
    const malformed = typeof args === 'string' && result.status === 'refused';
    return malformed ? { ...result, text: `${MALFORMED}\n${result.text}` } : result;
  }

  async #madeByUser(): Promise<Call[]> {
    const { entries, state, id: conversationId } = this.#log;
    const results = resultsIn(entries);
    if (state.open.length === 0 && !results.some(({ status }) => status === 'pending')) return [];
    const known = new Set([...results, ...state.open].map(({ callId }) => callId));
    const since = entries[0]?.at ?? 0;
    const latest = await this.#gate.list(this.#session.userId, { conversationId });
    return latest
      .filter(({ id, card, createdAt }) => card && !known.has(id) && Date.parse(createdAt) > since)
      .reverse();
  }

  #report(id: string, tool: string, call: Call): ToolResult {
    this.#seen.set(call.id, call);
    this.#emit({ type: 'call', id, call });
    return { id, tool, callId: call.id, status: call.status, text: call.text };
  }

  #record(type: 'results' | 'outcomes', results: ToolResult[]): void {
    const { state } = this.#log;
    this.#log.add({ type, results });
    state.open = [
      ...state.open.filter(({ id }) => !results.some((result) => result.id === id)),
      ...results.filter(({ status }) => isOpen(status)).map(({ text: _, ...open }) => open),
    ];
  }
}

/** An `unknown` call is open too, but may stay so for days, and the model must tell the user now. */
function isWaiting(status: CallStatus): boolean {
  return isOpen(status) && status !== 'unknown';
}
