import { setTimeout as sleep } from 'node:timers/promises';
import type { OrgRequest } from '../../core/call.ts';
import { type Problem, ReinsError, toProblem } from '../../core/errors.ts';
import { changesRecords } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import { OverBudget } from '../budgets/ledger.ts';
import { MAX_REQUESTS_KEPT } from '../calls/attempt.ts';
import { observedCall } from '../calls/observed.ts';
import { endWithout, loadPlanned, type PlannedCall, type StoredCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import type { Admission } from '../offer/admission.ts';
import { isStale } from '../plans/stale.ts';
import { abandonSteps, loadStep, tallySteps } from '../plans/steps.ts';
import { authorize } from './authorize.ts';
import { withAwaitedIds } from './awaited-ids.ts';
import { claimCall, claimStep, laneIsBusy, stillMine } from './claims.ts';
import { conclude } from './conclude.ts';
import { hasRunOut, keepLease } from './lease.ts';
import { Overlap } from './overlap.ts';
import { persist } from './persist.ts';
import { recheckStep, recheckWhole } from './recheck.ts';
import { resumeStep, sendStep, startCheckpoint } from './send-step.ts';

const LANE_POLL_MS = 200;

/** Sends an approved call whose lease the caller holds, or continues a job, and returns it as it then stands. */
export async function carryOut(gate: GateContext, call: PlannedCall): Promise<PlannedCall> {
  const release = keepLease(gate.store, call);
  try {
    return await observedCall('reins.send', () => new Sending(gate, call).run());
  } finally {
    release();
  }
}

class Sending {
  readonly #gate: GateContext;
  readonly #call: PlannedCall;
  readonly #requests: OrgRequest[] = [];
  readonly #started = performance.now();
  #claimed: boolean;
  readonly #observe = (request: OrgRequest): void => {
    if (this.#requests.length < MAX_REQUESTS_KEPT) this.#requests.push(request);
  };

  constructor(gate: GateContext, call: PlannedCall) {
    this.#gate = gate;
    this.#call = call;
    this.#claimed = call.status === 'sending';
  }

  async run(): Promise<PlannedCall> {
    let problem: Problem | undefined;
    try {
      await this.#resumeInterrupted();
      if (this.#call.plan.header.lane) await this.#enterLane();
      const overlap = new Overlap(this.#gate.store.db, this.#call);
      problem = await this.#sendSteps(overlap).finally(() => overlap.catchUp());
    } catch (error) {
      problem = toProblem(error);
      if (error instanceof OverBudget) await this.#gate.store.commit((tx) => error.report(tx));
    }
    // The lease is left to run out, so that a job goes on once a process and the database are there for it.
    if (problem?.code === 'database_unavailable') throw unrecorded(this.#call);
    if (problem?.code === 'shutting_down') return loadPlanned(this.#gate.store.db, this.#call.id);
    return persist(this.#gate, (tx) => this.#finish(tx, problem)).catch(() => Promise.reject(unrecorded(this.#call)));
  }

  #authorize(): Promise<Admission> {
    return authorize(this.#gate, this.#call, { claimed: this.#claimed, observe: this.#observe });
  }

  async #resumeInterrupted(): Promise<void> {
    if (this.#call.status !== 'sending') return;
    const { db } = this.#gate.store;
    for (const { position, state } of await tallySteps(db, this.#call.id)) {
      if (state !== 'sending') continue;
      const { connection } = await this.#gate.actor(this.#call.userId);
      const stored = await loadStep(db, this.#call, position);
      const { step } = await withAwaitedIds(db, this.#call, stored.step);
      await resumeStep({ gate: this.#gate, call: this.#call, connection, observe: this.#observe }, { ...stored, step });
    }
  }

  /** A job claims the call before it rechecks anything, so that no other job changes the same object in between. */
  async #enterLane(): Promise<void> {
    const { store } = this.#gate;
    const isQueued = async (tx: Transaction): Promise<boolean> => {
      const call = await stillMine(tx, this.#call);
      return call?.status === 'approved' && laneIsBusy(tx, call);
    };
    while (!this.#claimed) {
      // The wait can be long, so it is authorized only afterwards.
      while (await store.commit(isQueued)) {
        this.#assertOpen();
        await sleep(LANE_POLL_MS);
      }
      const { snapshot } = await this.#authorize();
      this.#claimed = await store.commit(async (tx) => {
        if (tx.epoch !== snapshot.epoch || (await isQueued(tx))) return false;
        const call = await stillMine(tx, this.#call);
        if (call) await claimCall(tx, call, snapshot);
        return true;
      });
    }
  }

  /** Returns why the remaining steps are not to be sent, if there is a reason. */
  async #sendSteps(overlap: Overlap): Promise<Problem | undefined> {
    const { store } = this.#gate;
    const call = this.#call;
    const { lane, onChange } = call.plan.header;
    let admission = await this.#authorize();
    // Not the agent's narrowed view: a rule may have read a field that is closed to the agent.
    const org = admission.connection.reader(this.#observe);
    const checked = await recheckWhole(store, org, call);
    const waiting = (await tallySteps(store.db, call.id)).filter(({ state }) => state === 'waiting');
    for (const [at, { position }] of waiting.entries()) {
      if (lane) this.#assertOpen();
      const stored = await overlap.load(position);
      const { step, unmet } = await withAwaitedIds(store.db, call, stored.step);
      const rechecked =
        onChange === 'skip' && changesRecords(step) ? await recheckStep(org, step) : checked.get(position);
      const checkpoint = startCheckpoint(new Map([...unmet, ...(rechecked?.changed ?? [])]));
      let claim = await store.commit((tx) => claimStep(tx, call, admission.snapshot, position, checkpoint));
      while (claim === 'check-again') {
        admission = await this.#authorize();
        claim = await store.commit((tx) => claimStep(tx, call, admission.snapshot, position, checkpoint));
      }
      if (claim === 'lost') return undefined;
      this.#claimed = true;
      const meanwhile = (): void => overlap.meanwhile(waiting[at + 1]?.position);
      const sender = { gate: this.#gate, call, connection: admission.connection, observe: this.#observe, meanwhile };
      const sent = await sendStep(sender, { ...stored, step, checkpoint }, rechecked?.modifiedAt);
      await overlap.catchUp();
      // A lane goes on whatever an ended job's results say, so it need not wait for them.
      if (typeof sent === 'function' && lane) {
        overlap.postpone(sent);
        continue;
      }
      const outcome = typeof sent === 'function' ? await sent() : sent;
      if (outcome.state === 'not-sent' || (outcome.state === 'unknown' && !lane)) return outcome.problem;
    }
    return undefined;
  }

  #assertOpen(): void {
    if (this.#gate.closing.signal.aborted) throw new ReinsError('reins', 'shutting_down', 'Reins is shutting down.');
  }

  async #finish(tx: Transaction, problem: Problem | undefined): Promise<PlannedCall> {
    const mine = await stillMine(tx, this.#call);
    // Without the lease there is nothing to decide, unless a late reply has just cleared up an `unknown`.
    const stored = mine ?? (await loadPlanned(tx.db, this.#call.id));
    if (!mine && stored.status !== 'unknown' && !stored.ruled) return stored;
    if (mine && !problem && hasRunOut(mine, tx.now)) return stored;
    const call = {
      ...stored,
      orgRequests: [...stored.orgRequests, ...this.#requests],
      ms: stored.ms + Math.round(performance.now() - this.#started),
    };
    if (problem && call.status === 'approved') return endWithout(tx, call, statusWhenUnsent(problem), problem);
    if (problem && mine) {
      await abandonSteps(tx, call.id, 'sending', { state: 'unknown', problem });
      await abandonSteps(tx, call.id, 'waiting', { state: 'not-sent', problem });
    }
    return conclude(tx, call);
  }
}

function statusWhenUnsent({ code, layer }: Problem): 'stale' | 'cancelled' | 'failed' {
  if (isStale(code)) return 'stale';
  return layer === 'agent' || layer === 'policy' ? 'cancelled' : 'failed';
}

function unrecorded({ id }: StoredCall): ReinsError {
  return new ReinsError(
    'reins',
    'outcome_not_recorded',
    `Call ${id} was approved, but Reins lost its database before it could record the outcome.`,
    'Do not repeat it. Look at the call again once the database is back.',
  );
}
