/// <reference lib="es2024.string" />
import type { Kysely } from 'kysely';
import { ReinsError } from '../core/errors.ts';
import type { Engine } from './migrations/migration.ts';
import type { Tables } from './tables.ts';

export type Db = Kysely<Tables>;
export type Head = Tables['head'];

/** What differs between SQLite and PostgreSQL. A query that cannot reach the database throws `DatabaseUnavailable`. */
export interface Database {
  engine: Engine;
  /** Where it is, for people. It holds no password. */
  name: string;
  /** Set for PostgreSQL. */
  url?: string;
  /** Sees only what has committed. */
  reader: Db;
  /** One short, durable transaction that holds the audit head's lock. The store never runs two at once. */
  transact<T>(work: (db: Db, head: Head) => Promise<T>): Promise<T>;
  /** A transaction that may take long, such as a migration. It waits for others of its kind, in any process. */
  maintain<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** Reads the database as it stood at one moment, and holds no writer up. */
  snapshot<T>(work: (db: Db) => Promise<T>): Promise<T>;
  hasTable(db: Db, name: string): Promise<boolean>;
  /** How far the database's clock is ahead of this machine's, in milliseconds. */
  skew(): number;
  close(): Promise<void>;
}

export const READ_HEAD = 'select id, seq, hash, epoch from head';

export class DatabaseUnavailable extends ReinsError {
  constructor(cause: unknown, diskIsFull: boolean) {
    const trouble = diskIsFull ? "The disk of Reins's database is full" : 'Reins cannot use its database';
    const remedy = diskIsFull ? 'An admin should free some space' : 'If it lasts, an admin should check the database';
    super(
      'reins',
      'database_unavailable',
      `${trouble}, so it does nothing that it could not record.`,
      `Try again shortly. ${remedy}.`,
    );
    this.cause = cause;
  }
}

/** Text as both databases give it back: PostgreSQL holds no NUL, and UTF-8 no half of a surrogate pair. */
export function storable<T>(value: T): T {
  return typeof value === 'string' ? (value.toWellFormed().replaceAll('\0', '\uFFFD') as T) : value;
}
