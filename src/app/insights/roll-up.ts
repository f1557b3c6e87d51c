import { setImmediate as nextTurn } from 'node:timers/promises';
import { type AliasedRawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import type { Call } from '../../core/call.ts';
import { DAY, HOUR } from '../../core/clock.ts';
import { indexNextBlock } from '../../store/audit-blocks.ts';
import type { Db } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import type { CallRow, Tables, UsageRow } from '../../store/tables.ts';

// Sums by day, agent and tool. Calls are followed through the audit, and model replies by their time, each from a
// cursor that moves in the same commit as the sums. So nothing counts twice, however many processes do this.

export const NOTHING = {
  calls: 0,
  failed: 0,
  refused: 0,
  denied: 0,
  org_requests: 0,
  result_chars: 0,
  requests: 0,
  unpriced: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost: 0,
};
export type Sums = typeof NOTHING;
export const MEASURES = Object.keys(NOTHING) as (keyof Sums)[];

const PICKLIST_TOOL = 'get_picklist_values';
/** Stands for every name that a caller made up, so that they cannot fill the table. */
const NO_SUCH = '(unknown)';
const ENDINGS = ['succeeded', 'partial', 'failed', 'refused', 'denied', 'expired', 'cancelled', 'stale'].map(
  (status) => `call.${status}`,
);
/** Few enough that other requests do not wait for a page, and that large calls fit in memory. */
const PAGE = 200;
const PAGES_PER_COMMIT = 10;
/** A reply is stored a little after its time. This long after, none is still to come. */
const SETTLED_MS = HOUR;

type Cursor = 'usage.calls' | 'usage.replies';
type Ended = Pick<CallRow, 'agent' | 'tool' | 'channel' | 'content'> & { at: number; type: string; chars: number };

/** Works until it has caught up, or for about `ms`. */
export async function summarize(store: Store, ms = Number.POSITIVE_INFINITY): Promise<void> {
  const until = performance.now() + ms;
  for (const step of [indexNextBlock, rollUpCalls, rollUpReplies]) {
    while (performance.now() < until && (await step(store))) await nextTurn();
  }
}

export async function cursorOf(db: Db, name: Cursor): Promise<number> {
  return Number(
    (await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst())?.value ?? 0,
  );
}

export function addTo(sums: Sums, more: Sums): void {
  for (const measure of MEASURES) sums[measure] += more[measure];
}

/** Adds the next calls that have ended. It says whether more are waiting. */
export async function rollUpCalls(store: Store): Promise<boolean> {
  const { db } = store;
  const from = await cursorOf(db, 'usage.calls');
  const { seq } = await db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  const to = Math.min(seq, from + PAGE * PAGES_PER_COMMIT);
  if (to <= from) return false;
  const rows = new Map<string, UsageRow>();
  for (let after = from; after < to; after += PAGE) {
    for (const row of (await endedCalls(db, after, Math.min(to, after + PAGE))).map(usageOf)) {
      const key = JSON.stringify([row.day, row.agent, row.tool, row.picklist]);
      const earlier = rows.get(key);
      if (earlier) addTo(earlier, row);
      else rows.set(key, row);
    }
    await nextTurn();
  }
  await advance(store, 'usage.calls', from, to, [...rows.values()]);
  return to < seq;
}

function endedCalls(db: Db, after: number, through: number): Promise<Ended[]> {
  return db
    .selectFrom('audit')
    .innerJoin('calls', 'calls.id', 'audit.call_id')
    .select([
      'at',
      'type',
      'calls.agent',
      'calls.tool',
      'channel',
      'content',
      sql<number>`length(calls.text)`.as('chars'),
    ])
    .where('seq', '>', after)
    .where('seq', '<=', through)
    .where('type', 'in', ENDINGS)
    .execute();
}

function usageOf({ at, type, agent, tool, channel, content, chars }: Ended): UsageRow {
  const { args, error, orgRequests }: Call = JSON.parse(content);
  const noAgent = error?.code === 'unknown_agent';
  const lookedUp = tool === PICKLIST_TOOL && channel === 'chat' && type === 'call.succeeded';
  const { object, field, record_type } = (lookedUp ? (args ?? {}) : {}) as Record<string, string | undefined>;
  return {
    ...NOTHING,
    day: Math.floor(at / DAY),
    agent: noAgent ? NO_SUCH : agent,
    tool: noAgent || error?.code === 'tool_not_assigned' ? NO_SUCH : tool,
    // A merge field lists the values of every record type, so it cannot replace a look-up for one.
    picklist: object && field && !record_type ? `${object}.${field}` : '',
    calls: 1,
    failed: Number(type === 'call.failed' || type === 'call.partial'),
    refused: Number(type === 'call.refused'),
    denied: Number(type === 'call.denied'),
    org_requests: orgRequests.length,
    result_chars: chars,
  };
}

async function rollUpReplies(store: Store): Promise<boolean> {
  const from = await cursorOf(store.db, 'usage.replies');
  const settled = store.clock() - SETTLED_MS;
  const next = await repliesIn(store.db, from, settled).select('at').orderBy('at').limit(1).executeTakeFirst();
  if (!next) return false;
  const to = Math.min(settled, next.at + HOUR);
  await advance(store, 'usage.replies', from, to, await sumReplies(store.db, from, to));
  return true;
}

function repliesIn(db: Db, from: number, to: number): SelectQueryBuilder<Tables, 'conversation_entries', object> {
  // Written out, so that the database sees that its partial index applies.
  return db
    .selectFrom('conversation_entries')
    .where(sql<boolean>`type = 'reply'`)
    .where('at', '>=', from)
    .where('at', '<', to);
}

export async function sumReplies(db: Db, from: number, to: number): Promise<UsageRow[]> {
  const day = sql<number>`at / ${sql.lit(DAY)}`;
  const total = (column: string): AliasedRawBuilder<number, string> =>
    sql<number>`coalesce(sum(${sql.ref(column)}), 0)`.as(column);
  const rows = await repliesIn(db, from, to)
    .innerJoin('conversations', 'conversations.id', 'conversation_id')
    .select([
      'agent',
      day.as('day'),
      sql<number>`count(*)`.as('requests'),
      sql<number>`count(*) - count(cost)`.as('unpriced'),
    ])
    .select(['input_tokens', 'output_tokens', 'cost'].map(total))
    .groupBy([day, 'agent'])
    .execute();
  return rows.map((row) => ({ ...NOTHING, tool: '', picklist: '', ...row }));
}

function advance(store: Store, name: Cursor, from: number, to: number, rows: UsageRow[]): Promise<void> {
  const added = Object.fromEntries(
    MEASURES.map((each) => [each, sql`${sql.ref(`daily_usage.${each}`)} + ${sql.ref(`excluded.${each}`)}`]),
  );
  const value = String(to);
  return store.commit(async ({ db }) => {
    if ((await cursorOf(db, name)) !== from) return;
    for (let at = 0; at < rows.length; at += PAGE) {
      await db
        .insertInto('daily_usage')
        .values(rows.slice(at, at + PAGE))
        .onConflict((conflict) => conflict.columns(['day', 'agent', 'tool', 'picklist']).doUpdateSet(added))
        .execute();
    }
    await db
      .insertInto('settings')
      .values({ name, value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute();
  });
}
