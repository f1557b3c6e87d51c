import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { notFound, OrgError } from '../errors.ts';
import { createOrg, DAILY_API_REQUESTS, type Org } from '../org.ts';
import { type ApiRequest, errorReply, type Incoming, type Reply } from '../rest/route.ts';
import { findRoute, parseDataPath, replyOrRefusal } from '../rest/router.ts';
import { DATA_ROUTES, OPEN_ROUTES } from '../rest/routes.ts';
import { bearerOf } from '../rest/userinfo.ts';
import type { OrgModel } from '../schema/org-model.ts';
import { checkFault, type Fault, Faults } from './faults.ts';

export interface LoggedRequest {
  method: string;
  /** With the query string. */
  path: string;
}

/** A request that has found its route, and is ready to run. */
interface Prepared {
  isWrite(): boolean;
  /** The faults that could do nothing to it, and so wait for a later request. */
  immuneTo: Fault['kind'][];
  run(faults: Fault[]): Reply;
  /** Who it runs as, if anyone. */
  userId: string | undefined;
}

const KEPT_REQUESTS = 10_000;
const LONGEST_WAIT = 2 ** 31 - 1;
const UNAVAILABLE = new OrgError('SERVER_UNAVAILABLE', 'The server is temporarily unavailable', { status: 503 });
export const INVALID_SESSION = new OrgError('INVALID_SESSION_ID', 'Session expired or invalid', { status: 401 });

/** Runs API requests against one org, keeping its ledger and playing the faults that were asked for. */
export class Service {
  org: Org;
  #faults = new Faults();
  #requests: LoggedRequest[] = [];
  #waits = newWaits();

  constructor(model: OrgModel) {
    this.org = createOrg(model, Date.now());
  }

  requests(): LoggedRequest[] {
    return this.#requests.slice(-KEPT_REQUESTS);
  }

  fault(fault: Fault): void {
    checkFault(fault);
    if (fault.kind === 'api-usage')
      this.org.apiRequests = Math.round((DAILY_API_REQUESTS * (fault.percent ?? 0)) / 100);
    else this.#faults.arm(fault);
  }

  /** Goes back to the seed data. Requests that a fault is holding are dropped. */
  reset(): void {
    this.#waits.abort();
    this.#waits = newWaits();
    this.#faults = new Faults();
    this.#requests = [];
    this.org = createOrg(this.org.model, this.org.loadedAt);
  }

  /** The reply, or undefined when the connection is to be cut without one. */
  async answer(incoming: Incoming, target: string): Promise<Reply | undefined> {
    const { org, method } = incoming;
    if (this.#requests.push({ method, path: target }) > 2 * KEPT_REQUESTS) this.#requests = this.requests();
    const prepared = prepare(incoming);
    const faults = this.#faults.isEmpty ? [] : this.#faults.take(prepared.isWrite(), prepared.immuneTo);
    if (faults.length > 0 && !(await this.#hold(faults, 'before-commit'))) return undefined;
    const reply = replyOrRefusal(incoming, () => prepared.run(faults));
    const changes = org.store.commit();
    if (changes.length > 0) org.ledger.push({ userId: prepared.userId ?? '', method, path: target, changes });
    if (faults.length > 0 && !(await this.#hold(faults, 'after-commit'))) return undefined;
    if (has(faults, 'drop-after-commit')) return undefined;
    if (has(faults, '503-after-commit')) return errorReply(UNAVAILABLE);
    return {
      ...reply,
      headers: { ...reply.headers, 'Sforce-Limit-Info': `api-usage=${org.apiRequests}/${DAILY_API_REQUESTS}` },
    };
  }

  /** Waits out the stalls and latency. False if a reset cut the wait short. */
  async #hold(faults: Fault[], moment: Fault['when']): Promise<boolean> {
    const waits = faults.filter(
      ({ kind, when = 'before-commit' }) => (kind === 'stall' || kind === 'latency') && when === moment,
    );
    const total = waits.reduce((sum, { ms = LONGEST_WAIT }) => sum + ms, 0);
    return total === 0 || sleep(Math.min(total, LONGEST_WAIT), true, { signal: this.#waits.signal }).catch(() => false);
  }
}

function newWaits(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

function has(faults: Fault[], kind: Fault['kind']): boolean {
  return faults.some((fault) => fault.kind === kind);
}

function prepare(incoming: Incoming): Prepared {
  const { org, method, path, headers } = incoming;
  const user = bearerOf(incoming);
  const open = findRoute(OPEN_ROUTES, method, path);
  if (open) {
    return {
      userId: (open.route.callerOf?.(incoming) ?? user)?.id,
      immuneTo: open.route.whenExpired ? ['quota', 'row-lock'] : ['quota', 'row-lock', 'expired-token'],
      isWrite: () => method !== 'GET' && !open.route.readsOnly?.(incoming),
      run: (faults) =>
        (has(faults, 'expired-token') && open.route.whenExpired) || open.route.handle(incoming, ...open.segments),
    };
  }
  const data = parseDataPath(path);
  if (!user) throw INVALID_SESSION;
  const request: ApiRequest = { ...incoming, ...data, session: { store: org.store, user, headers } };
  const match = findRoute(DATA_ROUTES, method, request.resource);
  if (!match) throw notFound();
  return {
    userId: user.id,
    immuneTo: [],
    isWrite: () => method !== 'GET' && !match.route.readsOnly?.(request),
    run: (faults) => {
      if (has(faults, 'expired-token')) throw INVALID_SESSION;
      if (has(faults, 'quota') || org.apiRequests >= DAILY_API_REQUESTS) {
        throw new OrgError('REQUEST_LIMIT_EXCEEDED', 'TotalRequests Limit exceeded.', { status: 403 });
      }
      org.apiRequests++;
      request.session.rowsLocked = has(faults, 'row-lock');
      return match.route.handle(request, ...match.segments);
    },
  };
}
