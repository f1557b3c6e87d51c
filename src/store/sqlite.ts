import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { Kysely, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Database, Db } from './database.ts';

const BUSY_TIMEOUT_MS = 10_000;

/** A writer and a reader on one file, so that a read never sees a transaction that may yet roll back. */
export function openSqlite(path: string): Database {
  const writing = connect(path);
  const writer = wrap(writing);
  const reading = connect(path);
  return {
    engine: 'sqlite',
    reader: wrap(reading),
    async transact(work) {
      writing.exec('begin immediate');
      try {
        const result = await work(writer);
        writing.exec('commit');
        return result;
      } catch (error) {
        if (writing.isTransaction) writing.exec('rollback');
        throw error;
      }
    },
    // `begin immediate` already excludes every other writer.
    lockSchema: async () => {},
    hasTable: async (db, name) =>
      (await sql`select 1 from sqlite_schema where type = 'table' and name = ${name}`.execute(db)).rows.length > 0,
    async close() {
      reading.close();
      writing.close();
    },
  };
}

function connect(path: string): DatabaseSyncInstance {
  const connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  connection.exec('pragma journal_mode = wal; pragma synchronous = full');
  return connection;
}

function wrap(connection: DatabaseSyncInstance): Db {
  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod: (text) => adapt(connection.prepare(text)),
  });
  const database = { close: () => {}, prepare: (text: string) => statements.memo(text) };
  return new Kysely({ dialect: new SqliteDialect({ database }) });
}

function adapt(statement: StatementSyncInstance): SqliteStatement {
  return {
    reader: statement.columns().length > 0,
    all: (parameters) => statement.all(...parameters),
    run: (parameters) => statement.run(...parameters),
    iterate: (parameters) => statement.iterate(...parameters),
  };
}
