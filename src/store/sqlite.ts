import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { CompiledQuery, Kysely, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Database, DatabaseUnavailable, type Db, type Head, READ_HEAD, storable } from './database.ts';

const BUSY_TIMEOUT_MS = 10_000;
const DISK_FULL = 13;
/** The result codes that are about the file rather than the statement: busy, read-only, I/O, corrupt, cannot open. */
const OUTAGES = [5, 8, 10, 11, DISK_FULL, 14, 15];

/**
 * A writer and a reader on one file, so that a read never sees a transaction that may yet roll back. With the journal
 * `delete`, each commit is in the file itself, as a backup needs.
 */
export function openSqlite(path: string, journal: 'wal' | 'delete' = 'wal'): Database {
  const writing = connect(path, journal);
  const writer = wrap(writing, true);
  const readHead = CompiledQuery.raw(READ_HEAD);
  const reading = connect(path, journal);
  const spares: DatabaseSyncInstance[] = [];
  const onSpare = <T>(begin: string, work: (db: Db) => Promise<T>): Promise<T> => {
    const spare = spares.pop() ?? connect(path, journal);
    return inTransaction(spare, begin, () => work(wrap(spare, true))).finally(() => spares.push(spare));
  };
  return {
    engine: 'sqlite',
    name: path,
    reader: wrap(reading),
    transact: (work) =>
      inTransaction(writing, 'begin immediate', async () =>
        work(writer, (await writer.executeQuery<Head>(readHead)).rows[0] as Head),
      ),
    maintain: (work) => onSpare('begin immediate', work),
    snapshot: (work) => onSpare('begin', work),
    skew: () => 0,
    hasTable: async (db, name) =>
      (await sql`select 1 from sqlite_schema where type = 'table' and name = ${name}`.execute(db)).rows.length > 0,
    async close() {
      for (const connection of [...spares, reading, writing]) connection.close();
    },
  };
}

async function inTransaction<T>(connection: DatabaseSyncInstance, begin: string, work: () => Promise<T>): Promise<T> {
  try {
    guarded(() => connection.exec(begin));
    const result = await work();
    guarded(() => connection.exec('commit'));
    return result;
  } catch (error) {
    if (connection.isTransaction) guarded(() => connection.exec('rollback'));
    throw error;
  }
}

function guarded<T>(run: () => T): T {
  try {
    return run();
  } catch (error) {
    const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
    throw OUTAGES.includes(code) ? new DatabaseUnavailable(error, code === DISK_FULL) : error;
  }
}

function connect(path: string, journal: string): DatabaseSyncInstance {
  const connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  connection.exec(`pragma journal_mode = ${journal}; pragma synchronous = full`);
  return connection;
}

function wrap(connection: DatabaseSyncInstance, onlyInTransaction = false): Db {
  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod: (text) => adapt(guarded(() => connection.prepare(text))),
  });
  const prepare = (text: string): SqliteStatement => {
    // After a full disk SQLite rolls back by itself, and would then commit each further statement alone.
    if (onlyInTransaction && !connection.isTransaction) throw new DatabaseUnavailable(new Error('Rolled back.'), false);
    return statements.memo(text);
  };
  return new Kysely({ dialect: new SqliteDialect({ database: { close: () => {}, prepare } }) });
}

function adapt(statement: StatementSyncInstance): SqliteStatement {
  return {
    reader: statement.columns().length > 0,
    all: (parameters) => guarded(() => statement.all(...parameters.map(storable))),
    run: (parameters) => guarded(() => statement.run(...parameters.map(storable))),
    iterate: (parameters) => statement.iterate(...parameters),
  };
}
