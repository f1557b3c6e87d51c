import { changesRecords, type Step } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { loadStep, type StoredStep } from '../plans/steps.ts';

/**
 * The work on either side of a Bulk job that asks nothing of the org, kept for while the org is busy: recording the job
 * before, and loading the step after. Rechecks and claims are never done early. A process that dies with a job
 * unrecorded leaves its step `sending`, and the job's stored id tells the next process what became of it.
 */
export class Overlap {
  readonly #db: Db;
  readonly #call: PlannedCall;
  #record: (() => Promise<unknown>) | undefined;
  #recording: Promise<unknown> = Promise.resolve();
  #ahead: { position: number; loading: Promise<StoredStep> } | undefined;

  constructor(db: Db, call: PlannedCall) {
    this.#db = db;
    this.#call = call;
  }

  async load(position: number): Promise<StoredStep> {
    const loading = this.#ahead?.position === position ? this.#ahead.loading : undefined;
    this.#ahead = undefined;
    const stored = await (loading ?? loadStep(this.#db, this.#call, position));
    if (!canOverlap(stored.step)) await this.catchUp();
    return stored;
  }

  /** Keeps the recording of a job that has ended. The one before it has to be caught up with first. */
  postpone(record: () => Promise<unknown>): void {
    this.#record = record;
  }

  /** Failures come out of `catchUp` and `load`. */
  meanwhile(next: number | undefined): void {
    const recording = this.catchUp();
    const loading = next === undefined ? recording : this.#loadAhead(next, recording);
    loading.catch(() => {});
  }

  catchUp(): Promise<unknown> {
    if (this.#record) this.#recording = this.#record();
    this.#record = undefined;
    return this.#recording;
  }

  #loadAhead(position: number, after: Promise<unknown>): Promise<StoredStep> {
    const loading = after.then(() => loadStep(this.#db, this.#call, position));
    this.#ahead = { position, loading };
    return loading;
  }
}

/** Any other step is over too soon to gain by it, or needs the ids that earlier steps recorded. */
function canOverlap(step: Step): boolean {
  return changesRecords(step) && step.transport === 'bulk' && !step.rows.some(({ awaits }) => awaits);
}
