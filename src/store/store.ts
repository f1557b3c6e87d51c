import { setImmediate as nextTurn } from 'node:timers/promises';
import { CompiledQuery } from 'kysely';
import type { Clock } from '../core/clock.ts';
import { log } from '../core/log.ts';
import { type Database, DatabaseUnavailable, type Db } from './database.ts';
import { type Location, openDatabase } from './location.ts';
import { migrate } from './migrate.ts';
import { Group, type Work } from './transaction.ts';

interface Waiting {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

const FULL_GROUP = 64;
const READ_EPOCH = CompiledQuery.raw('select epoch from head');

export class Store {
  /** For reading. Every change goes through `commit`. */
  readonly db: Db;
  /** On PostgreSQL it follows the server's clock, so that machines agree on when a lease ends. */
  readonly clock: Clock;
  readonly database: Database;
  #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;
  #nextEpoch: Promise<number> | undefined;
  #failing = false;

  constructor(database: Database, clock: Clock) {
    this.database = database;
    this.db = database.reader;
    this.clock = () => clock() + database.skew();
  }

  /**
   * Runs `work` under the audit head's lock, and resolves once it is on disk. Work that arrives together shares one
   * transaction. It may await only queries on `tx.db`: never the network, a timer or another commit. It runs again
   * if its group could not be stored because of another member, so it must change nothing outside `tx`.
   */
  commit<T>(work: Work<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ work, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** The epoch as of some moment after this call. Callers that arrive together share one query. */
  epoch(): Promise<number> {
    this.#nextEpoch ??= Promise.resolve()
      .then(() => {
        this.#nextEpoch = undefined;
        return this.db.executeQuery<{ epoch: number }>(READ_EPOCH);
      })
      .then(({ rows }) => rows[0]?.epoch ?? 0);
    return this.#nextEpoch;
  }

  async close(): Promise<void> {
    await this.#draining;
    await this.database.close();
  }

  async #drain(): Promise<void> {
    do {
      await this.#gather();
      await this.#commitGroup(this.#waiting.splice(0));
    } while (this.#waiting.length > 0);
    this.#draining = undefined;
  }

  /** A commit costs nearly the same for one member as for many, so a group stays open while more keep arriving. */
  async #gather(): Promise<void> {
    let seen: number;
    do {
      seen = this.#waiting.length;
      await nextTurn();
    } while (this.#waiting.length > seen && this.#waiting.length < FULL_GROUP);
  }

  async #commitGroup(members: Waiting[]): Promise<void> {
    try {
      const { results, isAudited } = await this.database.transact(async (db, head) => {
        const group = new Group(db, this.database.engine, this.clock(), head);
        const settled = [];
        for (const { work } of members) settled.push(await group.run(work));
        await group.end();
        return { results: settled, isAudited: group.isAudited };
      });
      // A full disk still takes a commit that writes nothing.
      if (this.#failing && isAudited) {
        log.warn('The database takes commits again.');
        this.#failing = false;
      }
      results.forEach((result, index) => {
        if (result.status === 'fulfilled') members[index]?.resolve(result.value);
        else members[index]?.reject(result.reason);
      });
    } catch (error) {
      await this.#failGroup(members, error);
    }
  }

  /** A row that the database refuses must fail only the work that appended it. Halving the group finds that work. */
  async #failGroup(members: Waiting[], error: unknown): Promise<void> {
    if (error instanceof DatabaseUnavailable) {
      if (!this.#failing) log.error('The database takes no commits. Nothing is sent until it does.', error.cause);
      this.#failing = true;
    } else if (members.length > 1) {
      await this.#commitGroup(members.slice(0, members.length >> 1));
      return this.#commitGroup(members.slice(members.length >> 1));
    }
    for (const { reject } of members) reject(error);
  }
}

export async function openStore({ clock = Date.now, ...location }: Location & { clock?: Clock }): Promise<Store> {
  const database = await openDatabase(location);
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return new Store(database, clock);
}
