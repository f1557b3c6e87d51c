import { type Kysely, sql } from 'kysely';
import { ReinsError } from '../core/errors.ts';
import type { Database } from './database.ts';
import { MIGRATIONS } from './migrations/list.ts';

/** Brings the schema up to date. Processes that start together migrate once. */
export async function migrate(database: Database): Promise<void> {
  if ((await outstanding(database.reader, database)).length === 0) return;
  await database.transact(async (db) => {
    await database.lockSchema(db);
    await sql`create table if not exists migrations (name text primary key)`.execute(db);
    for (const name of await outstanding(db, database)) {
      await MIGRATIONS[name]?.(db as Kysely<unknown>, database.engine);
      await sql`insert into migrations (name) values (${name})`.execute(db);
    }
  });
}

async function outstanding(db: Database['reader'], database: Database): Promise<string[]> {
  const known = Object.keys(MIGRATIONS);
  if (!(await database.hasTable(db, 'migrations'))) return known;
  const applied = (await sql<{ name: string }>`select name from migrations`.execute(db)).rows.map(({ name }) => name);
  const foreign = applied.find((name) => !known.includes(name));
  if (foreign) {
    throw new ReinsError(
      'reins',
      'database_too_new',
      `This database was written by a newer release of Reins (it has the migration "${foreign}"). It was not touched.`,
      'Upgrade Reins, or restore a backup made by this release.',
    );
  }
  return known.filter((name) => !applied.includes(name));
}
