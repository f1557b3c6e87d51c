import {
  type ColumnDefinitionNode,
  DataTypeNode,
  type Kysely,
  type KyselyPlugin,
  OperationNodeTransformer,
  sql,
} from 'kysely';
import { ReinsError } from '../core/errors.ts';
import type { Database, Db } from './database.ts';
import { MIGRATIONS } from './migrations/list.ts';

/** Brings the schema up to date. Processes that start together migrate once. */
export async function migrate(database: Database): Promise<void> {
  if ((await outstanding(database.reader, database)).length === 0) return;
  await database.maintain((db) => migrateWithin(db, database));
}

/** As part of a transaction from `database.maintain`. */
export async function migrateWithin(db: Db, database: Database): Promise<void> {
  const { engine } = database;
  await sql`create table if not exists migrations (name text primary key)`.execute(db);
  const target = engine === 'postgres' ? db.withPlugin(BYTE_ORDER) : db;
  for (const name of await outstanding(db, database)) {
    await MIGRATIONS[name]?.(target as Kysely<unknown>, engine);
    await sql`insert into migrations (name) values (${name})`.execute(db);
  }
}

class ByteOrderedText extends OperationNodeTransformer {
  protected override transformColumnDefinition(column: ColumnDefinitionNode): ColumnDefinitionNode {
    const isText = DataTypeNode.is(column.dataType) && column.dataType.dataType === 'text';
    return isText ? { ...column, dataType: sql`text collate "C"`.toOperationNode() } : column;
  }
}

/** Text sorts as it does in SQLite, whatever the server's locale. Ids and paging rely on that. */
const BYTE_ORDER: KyselyPlugin = {
  transformQuery: ({ node }) => new ByteOrderedText().transformNode(node),
  transformResult: async ({ result }) => result,
};

async function outstanding(db: Db, database: Database): Promise<string[]> {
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
