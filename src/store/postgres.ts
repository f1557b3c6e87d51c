import {
  type DatabaseConnection,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  sql,
} from 'kysely';
import pg from 'pg';
import { SECOND } from '../core/clock.ts';
import { type Database, DatabaseUnavailable, type Db, type Head, READ_HEAD, storable } from './database.ts';

const READERS = 8;
const CONNECT_MS = 5 * SECOND;
/** For a server that has gone silent. It is well above the server's own limits below. */
const REPLY_MS = 30 * SECOND;
const { INT8, NUMERIC } = pg.types.builtins;

/**
 * The server ends the session of a node that freezes or vanishes while it holds the head's lock. All of this travels
 * as one message. The settings are local to the transaction, and win over a server or role that is set up otherwise.
 */
const BEGIN_COMMIT = `begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '5s';
  set local statement_timeout = '15s';
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off';
  ${READ_HEAD} for update`;
const BEGIN_MAINTENANCE = `begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '60s';
  select pg_advisory_xact_lock(hashtext('reins ' || coalesce(current_schema(), '')))`;
const BEGIN_SNAPSHOT = 'begin isolation level repeatable read read only';

/** SQLSTATE classes that are about the server or the connection, and a server that has become a standby. */
const OUTAGE = /^(08|28|3D|53|55P03|57|58|25006|25P03|XX)/;
const DISK_FULL = '53100';

const CLOCK_CHECK_MS = 10 * SECOND;
const machineTime = Date.now;

export async function openPostgres(url: string): Promise<Database> {
  const readers = poolOf(url, { max: READERS, query_timeout: REPLY_MS });
  // In a pipeline, the statements that end a group share one round trip.
  const writer = poolOf(url, { max: 1, query_timeout: REPLY_MS, pipeline: true });
  const patient = poolOf(url, { max: 2, idleTimeoutMillis: SECOND });
  let skew = 0;
  const compareClocks = async (): Promise<void> => {
    const asked = machineTime();
    const [{ now }] = (await run(readers, 'select floor(extract(epoch from clock_timestamp()) * 1000) as now')).rows;
    // The reply was made at some moment between asking and hearing. Only a difference beyond that counts.
    skew = Math.min(Math.max(skew, now - machineTime()), now - asked);
  };
  await compareClocks();
  const clockCheck = setInterval(() => compareClocks().catch(() => {}), CLOCK_CHECK_MS).unref();
  const { host, pathname } = new URL(url);
  return {
    engine: 'postgres',
    name: `PostgreSQL at ${host}${pathname}`,
    url,
    reader: wrap(readers),
    transact: (work) => inTransaction(writer, BEGIN_COMMIT, (db, [head]) => work(db, head as Head)),
    maintain: (work) => inTransaction(patient, BEGIN_MAINTENANCE, work),
    snapshot: (work) => inTransaction(patient, BEGIN_SNAPSHOT, work),
    hasTable: async (db, name) =>
      (await sql`select 1 from pg_tables where schemaname = current_schema() and tablename = ${name}`.execute(db)).rows
        .length > 0,
    skew: () => skew,
    async close() {
      clearInterval(clockCheck);
      await Promise.all([readers.end(), writer.end(), patient.end()]);
    },
  };
}

function poolOf(connectionString: string, options: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    application_name: 'reins',
    connectionTimeoutMillis: CONNECT_MS,
    idleTimeoutMillis: 60 * SECOND,
    keepAlive: true,
    types: {
      getTypeParser: (id, format) => (id === INT8 || id === NUMERIC ? Number : pg.types.getTypeParser(id, format)),
    },
    ...options,
  });
  // A lost connection fails the query that was using it, and the pool opens another. Unheard, it ends the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}

const wrappers = new WeakMap<pg.PoolClient, Db>();

/** `work` also gets the rows of the last statement in `begin`. */
async function inTransaction<T>(
  pool: pg.Pool,
  begin: string,
  work: (db: Db, rows: unknown[]) => Promise<T>,
): Promise<T> {
  const client = await pool.connect().catch(translate);
  const db = wrappers.get(client) ?? wrap(client);
  wrappers.set(client, db);
  try {
    const result = await work(db, [await run(client, begin)].flat().at(-1)?.rows ?? []);
    const { command } = await run(client, 'commit');
    if (command !== 'COMMIT') throw new Error('The transaction was rolled back after an error that nobody heard.');
    client.release();
    return result;
  } catch (error) {
    // Closing the connection rolls back, and leaves no doubt about the state that it is in.
    client.release(true);
    throw error;
  }
}

function run(target: pg.Pool | pg.PoolClient, text: string, values: readonly unknown[] = []): Promise<pg.QueryResult> {
  return target.query(text, values.map(storable)).catch(translate);
}

function translate(error: unknown): never {
  const code = error instanceof pg.DatabaseError ? (error.code ?? '') : undefined;
  throw code === undefined || OUTAGE.test(code) ? new DatabaseUnavailable(error, code === DISK_FULL) : error;
}

/** Kysely's own driver would wait for each reply before it sent the next statement. */
function wrap(target: pg.Pool | pg.PoolClient): Db {
  const unused = (): never => {
    throw new Error('The store opens its own transactions, and reads in pages.');
  };
  const connection: DatabaseConnection = {
    async executeQuery({ sql: text, parameters }) {
      const { rows, rowCount } = await run(target, text, parameters);
      return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
    },
    streamQuery: unused,
  };
  const nothing = async (): Promise<void> => {};
  return new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createDriver: () => ({
        init: nothing,
        destroy: nothing,
        acquireConnection: async () => connection,
        releaseConnection: nothing,
        beginTransaction: unused,
        commitTransaction: unused,
        rollbackTransaction: unused,
      }),
    },
  });
}
