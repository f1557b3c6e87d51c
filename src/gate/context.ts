import { LRUCache } from 'lru-cache';
import { ReinsError } from '../core/errors.ts';
import { Underway } from '../core/underway.ts';
import type { Catalog } from '../definitions/catalog.ts';
import { loadCatalog } from '../definitions/load-catalog.ts';
import type { Connections, OrgConnection, OrgReader, OrgUser, RequestObserver } from '../salesforce/org.ts';
import type { Store } from '../store/store.ts';
import type { StopRow } from '../store/tables.ts';
import type { OtherServers } from './servers/other-servers.ts';
import { admitUser } from './users.ts';

export interface GateOptions {
  store: Store;
  connections: Connections;
  /** Without these, tools of the kind `mcp` are withheld. */
  servers?: OtherServers | undefined;
  /** A sentence for a held call's text, on where the person decides. */
  howToApprove?: ((callId: string) => string) | undefined;
}

/** Definitions and stops as they stood at `epoch`, or later. */
export interface Snapshot {
  epoch: number;
  catalog: Catalog;
  stops: StopRow[];
}

export interface Actor {
  user: OrgUser;
  connection: OrgConnection;
  org: OrgReader;
}

/** What the phases of the gate share in one process. Nothing in here is needed to finish a call. */
export class GateContext {
  readonly store: Store;
  readonly options: GateOptions;
  /** Aborted when the gate closes: sends under way finish, and no waiting goes on. */
  readonly closing = new AbortController();
  readonly #admitted = new WeakSet<OrgUser>();
  readonly #remembered = new LRUCache<string, { until: number; value: Promise<unknown> }>({ max: 50_000 });
  readonly #underway = new Underway();
  #snapshot: { epoch: number; value: Promise<Snapshot> } | undefined;

  constructor(options: GateOptions) {
    this.store = options.store;
    this.options = options;
  }

  get servers(): OtherServers {
    if (this.options.servers) return this.options.servers;
    throw new ReinsError('reins', 'no_other_servers', 'This gate does not reach other MCP servers.');
  }

  /** Costs one small query while nothing has changed, and sees every change committed before the call. */
  async snapshot(): Promise<Snapshot> {
    const epoch = await this.store.epoch();
    if (this.#snapshot?.epoch !== epoch) {
      const value = this.#load(epoch);
      this.#snapshot = { epoch, value };
      value.catch(() => {
        this.#snapshot = undefined;
      });
    }
    return this.#snapshot.value;
  }

  async actor(userId: string, observe?: RequestObserver): Promise<Actor> {
    const connection = await this.options.connections(userId);
    const org = connection.reader(observe);
    const user = await org.user();
    if (user.id !== userId) {
      throw new ReinsError('reins', 'wrong_user', 'The connection to Salesforce belongs to another user.', 'Sign in.');
    }
    if (!this.#admitted.has(user)) {
      await admitUser(this.store, user);
      this.#admitted.add(user);
    }
    return { user, connection, org };
  }

  /** Whether this process has the user's connection. */
  isSignedIn(userId: string): Promise<boolean> {
    return this.options.connections(userId).then(Boolean, () => false);
  }

  /** Shares one result among callers for `ms`. A failure is not kept. */
  remember<T>(key: string, ms: number, load: () => Promise<T>): Promise<T> {
    const now = this.store.clock();
    const known = this.#remembered.get(key);
    if (known && known.until > now) return known.value as Promise<T>;
    const value = load();
    this.#remembered.set(key, { until: now + ms, value });
    value.catch(() => this.#remembered.delete(key));
    return value;
  }

  /** Work that `close` waits for. */
  track<T>(work: Promise<T>): Promise<T> {
    return this.#underway.track(work);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.#underway.ended();
  }

  async #load(epoch: number): Promise<Snapshot> {
    const stops = await this.store.db.selectFrom('stops').selectAll().execute();
    return { epoch, stops, catalog: await loadCatalog(this.store) };
  }
}
