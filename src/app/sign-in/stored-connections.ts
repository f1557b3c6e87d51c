import { LRUCache } from 'lru-cache';
import { type Clock, SECOND } from '../../core/clock.ts';
import { type Connection, connect } from '../../salesforce/connection.ts';
import { type Grant, type Grants, type Refresh, signInEnded } from './grants.ts';

interface Held {
  grant: Grant;
  readAt: number;
  connection: Connection;
}

/** How long a process goes on with a grant before it looks whether another has ended it. */
const RECHECK_MS = 2 * SECOND;

/** This process's connections for the stored grants. While one is in use, finding it costs no query. */
export class StoredConnections {
  readonly #grants: Grants;
  readonly #refresh: Refresh;
  readonly #clock: Clock;
  readonly #held = new LRUCache<string, Held>({ max: 2000 });
  readonly #loading = new Map<string, Promise<Held>>();
  readonly #renewing = new Map<string, Promise<string>>();
  #closed = false;

  constructor(grants: Grants, refresh: Refresh, clock: Clock) {
    this.#grants = grants;
    this.#refresh = refresh;
    this.#clock = clock;
  }

  async get(userId: string): Promise<Connection> {
    return (await this.#find(userId)).connection;
  }

  forget(userId: string): void {
    this.#held.delete(userId);
  }

  /** Waits for refreshes under way: a rotated token that is not stored is a sign-in lost. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([...this.#renewing.values(), ...this.#loading.values()]);
  }

  #find(userId: string): Held | Promise<Held> {
    const held = this.#held.get(userId);
    if (held && this.#clock() - held.readAt < RECHECK_MS) return held;
    return this.#once(this.#loading, userId, async () => this.#hold(userId, await this.#grants.read(userId)));
  }

  #hold(userId: string, grant: Grant | undefined): Held {
    const known = this.#held.get(userId);
    this.forget(userId);
    if (!grant) signInEnded();
    const connection = known?.grant.instanceUrl === grant.instanceUrl ? known.connection : this.#connect(userId, grant);
    const held = { grant, connection, readAt: this.#clock() };
    this.#held.set(userId, held);
    return held;
  }

  #connect(userId: string, { instanceUrl }: Grant): Connection {
    const current = async (): Promise<string> => (await this.#find(userId)).grant.accessToken;
    const renew = (rejected: string): Promise<string> =>
      this.#once(this.#renewing, `${userId} ${rejected}`, async () => {
        try {
          return this.#hold(userId, await this.#grants.renew(userId, rejected, this.#refresh)).grant.accessToken;
        } catch (error) {
          this.forget(userId);
          throw error;
        }
      });
    return connect({ url: instanceUrl, tokens: { current, renew }, clock: this.#clock });
  }

  /** Callers that arrive while `work` runs share its result. */
  #once<T>(running: Map<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
    if (this.#closed) signInEnded();
    const shared = running.get(key) ?? work().finally(() => running.delete(key));
    running.set(key, shared);
    return shared;
  }
}
