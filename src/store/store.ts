import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CompiledQuery } from 'kysely';
import type { Clock } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import type { Database, Db } from './database.ts';
import { migrate } from './migrate.ts';
import { openSqlite } from './sqlite.ts';
import { Group, type Work } from './transaction.ts';

interface Waiting {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

const READ_EPOCH = CompiledQuery.raw('select epoch from head');

export class Store {
  /** For reading. Every change goes through `commit`. */
  readonly db: Db;
  readonly clock: Clock;
  readonly #database: Database;
  #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;
  #nextEpoch: Promise<number> | undefined;

  constructor(database: Database, clock: Clock) {
    this.#database = database;
    this.db = database.reader;
    this.clock = clock;
  }

  /**
   * Runs `work` under the audit head's lock, and resolves once it is on disk. Work that arrives together shares one
   * transaction. It may await only queries on `tx.db`: never the network, a timer or another commit.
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
      .then(({ rows }) => rows[0]?.epoch ?? 0, unavailable);
    return this.#nextEpoch;
  }

  async close(): Promise<void> {
    await this.#draining;
    await this.#database.close();
  }

  async #drain(): Promise<void> {
    do {
      await nextTurn();
      await this.#commitGroup(this.#waiting.splice(0));
    } while (this.#waiting.length > 0);
    this.#draining = undefined;
  }

  async #commitGroup(members: Waiting[]): Promise<void> {
    try {
      const results = await this.#database
        .transact(async (db) => {
          const group = await Group.begin(db, this.#database.engine, this.clock);
          const settled = [];
          for (const { work } of members) settled.push(await group.run(work));
          await group.end();
          return settled;
        })
        .catch(unavailable);
      results.forEach((result, index) => {
        if (result.status === 'fulfilled') members[index]?.resolve(result.value);
        else members[index]?.reject(result.reason);
      });
    } catch (error) {
      for (const { reject } of members) reject(error);
    }
  }
}

function unavailable(cause: unknown): never {
  console.error(cause);
  throw new ReinsError(
    'reins',
    'database_unavailable',
    'Reins cannot use its database, so it does nothing that it could not record.',
    'Try again shortly. If it lasts, an admin should check the database and its disk.',
  );
}

export async function openStore({ home, clock = Date.now }: { home: string; clock?: Clock }): Promise<Store> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const database = openSqlite(join(home, 'reins.db'));
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return new Store(database, clock);
}
