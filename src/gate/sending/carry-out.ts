import { setTimeout as sleep } from 'node:timers/promises';
import type { OrgRequest } from '../../core/call.ts';
import { SECOND } from '../../core/clock.ts';
import { type Problem, ReinsError, toProblem } from '../../core/errors.ts';
import { changesRecords } from '../../core/plan.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Transaction } from '../../store/transaction.ts';
import { assertSameAccess } from '../access/govern.ts';
import { OverBudget } from '../budgets/ledger.ts';
import { MAX_REQUESTS_KEPT } from '../calls/attempt.ts';
import { observedCall } from '../calls/observed.ts';
import { endWithout, loadPlanned, type PlannedCall, type StoredCall, updateCall } from '../calls/stored-call.ts';
import type { GateContext } from '../context.ts';
import { type Admission, admit, assertRunning, assignedTool, usable } from '../offer/admission.ts';
import { abandonSteps, loadStep, stepsOf, tallySteps } from '../plans/steps.ts';
import { needsSecondPerson, recheckApprover } from '../rules/approvers.ts';
import { RULES_CHANGED } from '../rules/review.ts';
import { Rulebook } from '../rules/rulebook.ts';
import { admitUndo } from '../undo/admission.ts';
import { withAwaitedIds } from './awaited-ids.ts';
import { claimCall, claimStep, laneIsBusy, stillMine } from './claims.ts';
import { conclude } from './conclude.ts';
import { sweep } from './lapses.ts';
import { hasRunOut, keepLease, newLease } from './lease.ts';
import { Overlap } from './overlap.ts';
import { persist } from './persist.ts';
import { type Rechecked, recheckStep, recheckWatched } from './recheck.ts';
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

/** Takes the lease of an approved call or a job whose owner is gone. */
export async function takeOver({ store }: GateContext, seen: StoredCall): Promise<PlannedCall | undefined> {
  if (!hasRunOut(seen, store.clock())) return undefined;
  return store.commit(async (tx) => {
    const call = await loadPlanned(tx.db, seen.id);
    const resumable = call.status === 'approved' || (call.plan.header.lane && !(await laneIsBusy(tx, call)));
    return resumable && hasRunOut(call, tx.now) ? updateCall(tx, call, { lease: newLease(tx.now) }) : undefined;
  });
}

/** Settles what has lapsed, and finishes what a dead process left, for the users whose connection this one has. */
export async function recover(gate: GateContext): Promise<void> {
  const orphans = await sweep(gate);
  const finish = async (orphan: PlannedCall): Promise<void> => {
    const reachable = await gate.actor(orphan.userId).catch(() => undefined);
    const call = reachable && (await takeOver(gate, orphan));
    if (call) await carryOut(gate, call);
  };
  await Promise.all(orphans.map(finish));
}

class Sending {
  readonly #gate: GateContext;
  readonly #call: PlannedCall;
  readonly #requests: OrgRequest[] = [];
  readonly #started = performance.now();
  #approverChecked = false;
  readonly #observe = (request: OrgRequest): void => {
    if (this.#requests.length < MAX_REQUESTS_KEPT) this.#requests.push(request);
  };

  constructor(gate: GateContext, call: PlannedCall) {
    this.#gate = gate;
    this.#call = call;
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

  /** The same tests as on the way in, since rights and definitions may have changed while the call waited. */
  async #authorize(): Promise<Admission> {
    const call = this.#call;
    const snapshot = await this.#gate.snapshot();
    if (call.plan.header.undo) {
      const admission = await admitUndo(this.#gate, snapshot, call, this.#observe);
      await this.#reviewAgain(admission);
      return admission;
    }
    assertRunning(snapshot, call);
    const admission = await admit(this.#gate, snapshot, call, this.#observe);
    const tool = assignedTool(admission, call.tool);
    if (tool.version !== call.toolVersion || admission.user.org.id !== call.plan.orgId) {
      const next = 'Propose it again, or run `reins renew` with its id, for a fresh card.';
      throw new ReinsError('agent', 'tool_changed', `${call.tool} was changed since the card was drawn.`, next);
    }
    await usable(this.#gate, admission, tool);
    assertSameAccess(admission.agent, call.plan.header);
    await this.#reviewAgain(admission);
    return admission;
  }

  /** An approval counts only under the rules that asked for it, and only while its approver could still give it. */
  async #reviewAgain({ agent, connection, snapshot }: Admission): Promise<void> {
    const call = this.#call;
    const { objects, rules } = call.plan.review;
    const org = connection.reader(this.#observe);
    if (new Rulebook(agent.approvalRules, call, org).digest(objects) !== rules) throw ReinsError.from(RULES_CHANGED);
    // Once a job is under way its own changes may have hidden records from the approver.
    if (this.#approverChecked || call.status !== 'approved' || !needsSecondPerson(call)) return;
    await recheckApprover(this.#gate, call, snapshot, org);
    this.#approverChecked = true;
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
    const { snapshot } = await this.#authorize();
    const enter = async (tx: Transaction): Promise<boolean> => {
      const call = await stillMine(tx, this.#call);
      if (call?.status !== 'approved') return true;
      return !(await laneIsBusy(tx, call)) && Boolean(await claimCall(tx, call, snapshot));
    };
    while (!(await this.#gate.store.commit(enter))) {
      this.#assertOpen();
      await sleep(LANE_POLL_MS);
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
    const checked = await this.#recheckWhole(org);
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

  async #recheckWhole(org: OrgReader): Promise<Map<number, Rechecked>> {
    const { watched = [], onChange } = this.#call.plan.header;
    const checked = new Map<number, Rechecked>();
    const { category, createdAt } = this.#call;
    // A read that runs at once has only just been checked, and another round trip would learn nothing.
    const justRead = category === 'read' && this.#gate.store.clock() - Date.parse(createdAt) < SECOND;
    let problem = justRead ? undefined : await recheckWatched(org, watched);
    if (onChange === 'stale') {
      for await (const { position, step } of stepsOf(this.#gate.store.db, this.#call)) {
        if (problem || !changesRecords(step)) continue;
        const rechecked = await recheckStep(org, step);
        checked.set(position, rechecked);
        [problem] = rechecked.changed.values();
      }
    }
    if (problem) throw ReinsError.from(problem);
    return checked;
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
  if (['record_changed', 'tool_changed', 'access_changed', 'rules_changed'].includes(code)) return 'stale';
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
