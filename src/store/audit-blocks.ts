import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.ts';
import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

// The audit's index. An index on each column would add pages to the commit of every call. Instead the background notes,
// for each full block of entries, which combinations of type, user, agent and tool occur in it, and a search reads only
// the blocks that can match, and the end of the log that has no notes yet.

const BLOCK = 2048;
const BLOCKS_PER_QUERY = 64;
const COLUMNS = ['type', 'user_id', 'agent', 'tool'] as const;
/** Each combination is also noted without its user. Those notes are few, however many users there are. */
const ANYONE = '*';

type Wanted = Record<(typeof COLUMNS)[number], string | undefined>;

/** Notes the next block. False when no full one is waiting. */
export async function indexNextBlock(store: Store): Promise<boolean> {
  const block = await firstUnindexed(store.db);
  const { seq } = await store.db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  if (seq < (block + 1) * BLOCK) return false;
  const rows = [...(await notesOn(store.db, block, true)), ...(await notesOn(store.db, block, false))];
  if (rows.length === 0) return false;
  await store.commit(async (tx) => {
    // Another process may have been quicker.
    if ((await firstUnindexed(tx.db)) !== block) return;
    await tx.db
      .insertInto('audit_blocks')
      .values(rows.map((row) => ({ block, ...row })))
      .execute();
  });
  return true;
}

function notesOn(db: Db, block: number, byUser: boolean): Promise<Omit<Tables['audit_blocks'], 'block'>[]> {
  const columns = COLUMNS.filter((column) => byUser || column !== 'user_id');
  const valueIn = (column: string): RawBuilder<string> => sql`coalesce(${sql.ref(column)}, '')`;
  return db
    .selectFrom('audit')
    .select(COLUMNS.map((column) => (columns.includes(column) ? valueIn(column) : sql.lit(ANYONE)).as(column)))
    .select(({ fn }) => [fn.min<number>('at').as('first_at'), fn.max<number>('at').as('last_at')])
    .where('seq', '>=', block * BLOCK)
    .where('seq', '<', (block + 1) * BLOCK)
    .groupBy(columns.map(valueIn))
    .execute();
}

/** The ranges of `seq`, newest first, outside which nothing matches. Each includes its start and not its end. */
export async function* likelyRanges(
  db: Db,
  wanted: Wanted,
  { from = 0, to = Number.MAX_SAFE_INTEGER, before }: Record<'from' | 'to', number | undefined> & { before: number },
): AsyncGenerator<[start: number, end: number]> {
  const unindexed = await firstUnindexed(db);
  yield [unindexed * BLOCK, before];
  const matching = db
    .selectFrom('audit_blocks')
    .select('block')
    .distinct()
    .where((row) => row.and({ ...wanted, user_id: wanted.user_id ?? ANYONE }))
    .where('last_at', '>=', from)
    .where('first_at', '<', to)
    .orderBy('block', 'desc')
    .limit(BLOCKS_PER_QUERY);
  for (let below = Math.min(unindexed, Math.ceil(before / BLOCK)); ; ) {
    const blocks = await matching.where('block', '<', below).execute();
    for (const { block } of blocks) {
      yield [block * BLOCK, Math.min((block + 1) * BLOCK, before)];
      below = block;
    }
    if (blocks.length < BLOCKS_PER_QUERY) return;
  }
}

async function firstUnindexed(db: Db): Promise<number> {
  const last = await db
    .selectFrom('audit_blocks')
    .select('block')
    .where('user_id', '=', ANYONE)
    .orderBy('block', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last ? last.block + 1 : 0;
}
