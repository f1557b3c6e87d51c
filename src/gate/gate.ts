import type { Call } from '../core/call.ts';
import type { Card } from '../core/card.ts';
import type { Agent, Catalog } from '../definitions/catalog.ts';
import type { OrgReader } from '../salesforce/org.ts';
import { agentReader } from './access/govern.ts';
import { enter } from './calls/enter.ts';
import { observedCall } from './calls/observed.ts';
import { loadCall, toCall } from './calls/stored-call.ts';
import { listCalls, visibleCall } from './calls/views.ts';
import { GateContext, type GateOptions } from './context.ts';
import { type Download, type DownloadKind, download } from './downloads/download.ts';
import { admit, agentsFor, assertRunning } from './offer/admission.ts';
import { buildOffer } from './offer/offer.ts';
import { type PreviewRequest, preview } from './plans/preview.ts';
import { type Rehearsal, rehearse } from './plans/rehearse.ts';
import { renew, revise } from './plans/replan.ts';
import type { CallFilter, CallRequest, Offer, Session, UndoRequest } from './requests.ts';
import { isApprover } from './rules/approvers.ts';
import { type ApproveOptions, approve, deny } from './sending/decisions.ts';
import { recover } from './sending/recovery.ts';
import { type Ruling, settle } from './sending/settle.ts';
import { type StopWatch, StopWatcher } from './stop-watch.ts';
import { resume, type Stop, type StopRequest, type StopResult, stop, toStop } from './stops.ts';
import { type TrialRequest, trial } from './trial.ts';
import { undo } from './undo/undo.ts';

/**
 * The one way to use a tool: offer, validate, plan, approve, send, record. `call` answers a refusal with a refused
 * call; the other methods throw a `ReinsError`. The channel vouches for each `userId`, and for who may stop and resume.
 */
export class Gate {
  readonly #context: GateContext;
  readonly #watcher: StopWatcher;

  constructor(options: GateOptions) {
    this.#context = new GateContext(options);
    this.#watcher = new StopWatcher(this.#context);
  }

  /** The user's own view of the org. */
  async reader(userId: string): Promise<OrgReader> {
    return (await this.#context.actor(userId)).org;
  }

  /** The org as the session's agent may see it. Whatever is read for a model is read through this. */
  async agentReader(session: Session): Promise<OrgReader> {
    return agentReader(this.#context, await admit(this.#context, await this.#context.snapshot(), session));
  }

  /** The agents that serve this user. */
  async agents(userId: string): Promise<Agent[]> {
    return agentsFor(await this.#context.snapshot(), await this.#context.actor(userId));
  }

  async offer(session: Session): Promise<Offer> {
    return buildOffer(this.#context, await admit(this.#context, await this.#context.snapshot(), session));
  }

  call(request: CallRequest): Promise<Call> {
    return this.#context.track(observedCall('reins.call', () => enter(this.#context, request))).then(toCall);
  }

  preview(request: PreviewRequest): Promise<Card> {
    return preview(this.#context, request);
  }

  /** Runs an admin's unsaved read. Like `call`, it is recorded, and answers a refusal with a refused call. */
  trial(request: TrialRequest): Promise<Call> {
    return this.#context.track(trial(this.#context, request)).then(toCall);
  }

  /** How an earlier call would go with other definitions. Nothing is sent or stored. It is for admins. */
  rehearse(callId: string, catalog: Catalog): Promise<Rehearsal> {
    return rehearse(this.#context, callId, catalog);
  }

  get(userId: string, id: string): Promise<Call> {
    return visibleCall(this.#context, userId, id).then(toCall);
  }

  /** An import's rows as CSV, for whoever may see the call. */
  download(userId: string, id: string, kind: DownloadKind): Promise<Download> {
    return download(this.#context, userId, id, kind);
  }

  async list(userId: string, filter: CallFilter = {}): Promise<Call[]> {
    return (await listCalls(this.#context, userId, filter)).map(toCall);
  }

  /** Whether this user is a second person who may approve the call, or who decided it. */
  async isApprover(userId: string, id: string): Promise<boolean> {
    return isApprover(this.#context, userId, await loadCall(this.#context.store.db, id));
  }

  approve(userId: string, id: string, options: ApproveOptions = {}): Promise<Call> {
    return approve(this.#context, userId, id, options).then(toCall);
  }

  deny(userId: string, id: string, reason?: string): Promise<Call> {
    return deny(this.#context, userId, id, reason).then(toCall);
  }

  settle(userId: string, id: string, status: Ruling, note?: string): Promise<Call> {
    return settle(this.#context, userId, id, status, note).then(toCall);
  }

  renew(userId: string, id: string): Promise<Call> {
    return renew(this.#context, userId, id).then(toCall);
  }

  revise(userId: string, id: string, keep: number[]): Promise<Call> {
    return revise(this.#context, userId, id, keep).then(toCall);
  }

  /** Proposes a reversal, which is held like any action. Like `call`, it answers a refusal with a refused call. */
  undo(request: UndoRequest): Promise<Call> {
    return this.#context.track(undo(this.#context, request)).then(toCall);
  }

  stop(request: StopRequest): Promise<StopResult> {
    return stop(this.#context, request);
  }

  resume(request: StopRequest): Promise<boolean> {
    return resume(this.#context, request);
  }

  async stops(): Promise<Stop[]> {
    return (await this.#context.snapshot()).stops.map(toStop);
  }

  async assertRunning(session: Session): Promise<void> {
    assertRunning(await this.#context.snapshot(), session);
  }

  watchStop(session: Session): StopWatch {
    return this.#watcher.watch(session);
  }

  /** Long-running processes call this every few seconds. */
  recover(): Promise<void> {
    return this.#context.track(recover(this.#context));
  }

  /** Lets sends finish. A job stops after its current step, for another process to continue. */
  close(): Promise<void> {
    this.#watcher.close();
    return this.#context.close();
  }
}
