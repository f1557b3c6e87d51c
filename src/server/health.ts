import type { IncomingMessage, ServerResponse } from 'node:http';
import { SECOND } from '../core/clock.ts';
import { type Problem, toProblem } from '../core/errors.ts';
import type { Store } from '../store/store.ts';

/** Anyone may ask, so one probe of the database answers for this long after it ends. */
const TRUST_MS = SECOND;

/**
 * `/healthz` and `/readyz`. A load balancer asks by address and with no key, so these come before every other check.
 * Salesforce and the model play no part: without them a node must still take a stop.
 */
export class Health {
  readonly #store: Store;
  #probe: { until: number; problem: Promise<Problem | undefined> } | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Says whether the request was one of the two. */
  answer({ method, url }: IncomingMessage, response: ServerResponse): boolean {
    if ((url !== '/healthz' && url !== '/readyz') || (method !== 'GET' && method !== 'HEAD')) return false;
    const reply = (error?: Problem): void => {
      response.writeHead(error ? 503 : 200, { 'content-type': 'application/json' });
      response.end(JSON.stringify(error ? { status: 'unavailable', error } : { status: 'ok' }));
    };
    if (url === '/healthz') reply();
    else void this.#problem().then(reply);
    return true;
  }

  #problem(): Promise<Problem | undefined> {
    if (this.#probe && this.#probe.until > performance.now()) return this.#probe.problem;
    const probe = { until: Number.POSITIVE_INFINITY, problem: this.#write().then(() => undefined, toProblem) };
    void probe.problem.then(() => {
      probe.until = performance.now() + TRUST_MS;
    });
    this.#probe = probe;
    return probe.problem;
  }

  /** A full disk and a standby both still answer reads. */
  #write(): Promise<unknown> {
    return this.#store.commit(({ db, now }) =>
      db
        .insertInto('settings')
        .values({ name: 'ready.at', value: String(now) })
        .onConflict((conflict) => conflict.column('name').doUpdateSet({ value: String(now) }))
        .execute(),
    );
  }
}
