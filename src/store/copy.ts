import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.ts';
import { insertion } from './insertion.ts';
import type { Engine } from './migrations/migration.ts';

export interface TableShape {
  name: string;
  /** The primary key, in order. */
  key: string[];
  /** The columns whose values may be long. */
  wide: string[];
}

type Row = Record<string, unknown>;

const PAGE_ROWS = 1000;
const PAGE_BYTES = 8 * 1024 * 1024;

/** Every table of Reins, read from a migrated SQLite database, so that a new one needs no mention here. */
export async function tableShapes(sqlite: Db): Promise<TableShape[]> {
  const { rows } = await sql<{ table: string; column: string; type: string; pk: number }>`
    select t.name as "table", c.name as "column", c.type, c.pk
    from sqlite_schema t, pragma_table_info(t.name) c
    where t.type = 'table' and t.name != 'migrations' and t.name not like 'sqlite%'
    order by t.name, c.pk`.execute(sqlite);
  return [...new Set(rows.map(({ table }) => table))].map((name) => {
    const named = (wanted: (column: (typeof rows)[number]) => boolean): string[] =>
      rows.filter((row) => row.table === name && wanted(row)).map(({ column }) => column);
    const key = named(({ pk }) => pk > 0);
    if (key.length === 0) throw new Error(`The table ${name} has no primary key.`);
    return { name, key, wide: named(({ type }) => /text|blob/i.test(type)) };
  });
}

/** Makes the tables of `to` hold exactly what those of `from` hold, in constant memory. It gives the number of rows. */
export async function copyTables(from: Db, to: Db, engine: Engine, tables: TableShape[]): Promise<number> {
  // The head is changed in place, and first, so that any process that is still running waits for its lock.
  const head = await from.selectFrom('head').select(['seq', 'hash', 'epoch']).executeTakeFirstOrThrow();
  await to.updateTable('head').set(head).execute();
  let copied = 0;
  for (const table of tables.filter(({ name }) => name !== 'head')) {
    await sql`delete from ${sql.table(table.name)}`.execute(to);
    for await (const rows of pagesOf(from, table)) {
      await to.executeQuery(insertion(table.name, rows, engine));
      copied += rows.length;
    }
  }
  return copied;
}

export async function* pagesOf(db: Db, { name, key, wide }: TableShape): AsyncGenerator<Row[]> {
  const order = sql.join(key.map(sql.ref));
  const size = sql.join(
    [sql`0`, ...wide.map((column) => sql`coalesce(octet_length(${sql.ref(column)}), 0)`)],
    sql` + `,
  );
  let after: RawBuilder<unknown> = sql``;
  for (;;) {
    const rest = sql`from ${sql.table(name)} ${after} order by ${order}`;
    const sizes = await sql<{ size: number }>`select ${size} as size ${rest} limit ${PAGE_ROWS}`.execute(db);
    const { rows } = await sql<Row>`select * ${rest} limit ${fitting(sizes.rows)}`.execute(db);
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = sql`where (${order}) > (${sql.join(key.map((column) => last[column]))})`;
  }
}

/** How many rows make a page. A row that is larger than a page goes alone. */
function fitting(rows: { size: number }[]): number {
  let bytes = 0;
  for (const [at, { size }] of rows.entries()) {
    bytes += size;
    if (bytes > PAGE_BYTES) return Math.max(1, at);
  }
  return PAGE_ROWS;
}
