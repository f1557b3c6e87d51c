import { ReinsError } from '../core/errors.ts';
import type { GateContext } from './context.ts';
import type { Session } from './requests.ts';
import { stoppedBy } from './stops.ts';

export interface StopWatch {
  /** Aborts with a `ReinsError` when the session is stopped from any process. */
  signal: AbortSignal;
  dispose(): void;
}

const POLL_MS = 100;

/** Interrupts turns that are waiting on a model. One timer serves them all, and runs only while some turn does. */
export class StopWatcher {
  readonly #gate: GateContext;
  readonly #watched = new Map<AbortController, Session>();
  #timer: NodeJS.Timeout | undefined;

  constructor(gate: GateContext) {
    this.#gate = gate;
  }

  watch(session: Session): StopWatch {
    const controller = new AbortController();
    this.#watched.set(controller, session);
    this.#timer ??= setInterval(() => void this.#poll(), POLL_MS).unref();
    return { signal: controller.signal, dispose: () => this.#forget(controller) };
  }

  close(): void {
    for (const controller of this.#watched.keys()) this.#forget(controller);
  }

  #forget(controller: AbortController): void {
    this.#watched.delete(controller);
    if (this.#watched.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #poll(): Promise<void> {
    // With the database away no call gets through either, so there is nothing to interrupt.
    const snapshot = await this.#gate.snapshot().catch(() => undefined);
    if (!snapshot?.stops.length) return;
    for (const [controller, session] of this.#watched) {
      const problem = stoppedBy(snapshot.stops, session);
      if (problem) controller.abort(ReinsError.from(problem));
    }
  }
}
