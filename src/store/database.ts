import type { Kysely } from 'kysely';
import type { Engine } from './migrations/migration.ts';
import type { Tables } from './tables.ts';

export type Db = Kysely<Tables>;

/** What differs between SQLite and PostgreSQL. */
export interface Database {
  engine: Engine;
  /** Sees only what has committed. */
  reader: Db;
  /** Runs one durable write transaction. The store never runs two at once in one process. */
  transact<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** Keeps other processes from migrating until this transaction ends. */
  lockSchema(db: Db): Promise<void>;
  hasTable(db: Db, name: string): Promise<boolean>;
  close(): Promise<void>;
}
