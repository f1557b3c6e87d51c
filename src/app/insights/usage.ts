import { sql } from 'kysely';
import { DAY } from '../../core/clock.ts';
import type { Db } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import type { UsageRow } from '../../store/tables.ts';
import { addTo, cursorOf, MEASURES, NOTHING, rollUpCalls, type Sums, sumReplies } from './roll-up.ts';

/** Counts only: nothing here says who asked, or what a record holds. */
export interface Usage {
  /** Those that have ended. */
  calls: number;
  failed: number;
  refused: number;
  denied: number;
  orgRequests: number;
  modelRequests: number;
  /** For a tool, an estimate of its results. Otherwise what providers reported, in and out. */
  tokens: number;
  /** In dollars, of the requests whose model has a price. A tool's tokens are priced at its agent's average. */
  cost?: number | undefined;
}

export interface Insights {
  total: Usage;
  /** Every day of the period, in UTC. */
  days: (Usage & { day: string })[];
  agents: (Usage & { agent: string })[];
  tools: (Usage & { agent: string; tool: string })[];
  /** Model requests that no cost includes. */
  unpriced: number;
  /** Audit entries that are still to be counted. */
  behind: number;
}

type Key = keyof Omit<UsageRow, keyof Sums>;

export const CHARS_PER_TOKEN = 4;
const MOST_TOOLS = 200;

export async function readInsights(store: Store, days: number): Promise<Insights> {
  const { db } = store;
  const waiting = await rollUpCalls(store);
  const first = firstDay(store, days);
  const rows = await agentDays(db, first);
  const [byDay, byAgent] = [totals(rows, 'day'), totals(rows, 'agent')];
  const total = { ...NOTHING };
  for (const sums of byAgent.values()) addTo(total, sums);
  const tools = (await sumsSince(db, first, ['agent', 'tool']))
    .filter(({ calls }) => calls > 0)
    .map(({ agent, tool, ...sums }) => {
      const tokens = Math.round(sums.result_chars / CHARS_PER_TOKEN);
      return { agent, tool, ...toUsage(sums), tokens, cost: priceOf(tokens, byAgent.get(agent)) };
    });
  const { seq } = await db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  return {
    total: toUsage(total),
    days: Array.from({ length: days }, (_, at) => ({
      day: new Date((first + at) * DAY).toISOString().slice(0, 10),
      ...toUsage(byDay.get(first + at) ?? NOTHING),
    })),
    agents: [...byAgent].map(([agent, sums]) => ({ agent, ...toUsage(sums) })).sort(heaviestFirst),
    tools: tools.sort(heaviestFirst).slice(0, MOST_TOOLS),
    unpriced: total.unpriced,
    behind: waiting ? Math.max(0, seq - (await cursorOf(db, 'usage.calls'))) : 0,
  };
}

export function firstDay(store: Store, days: number): number {
  return Math.floor(store.clock() / DAY) - days + 1;
}

/** With the newest replies, which are not rolled up yet. */
export async function agentDays(db: Db, first: number): Promise<(Sums & Pick<UsageRow, 'day' | 'agent'>)[]> {
  for (;;) {
    const cursor = await cursorOf(db, 'usage.replies');
    const rolled = await sumsSince(db, first, ['day', 'agent']);
    if (cursor !== (await cursorOf(db, 'usage.replies'))) continue;
    return [...rolled, ...(await sumReplies(db, Math.max(cursor, first * DAY), Number.MAX_SAFE_INTEGER))];
  }
}

export function sumsSince<By extends Key>(db: Db, first: number, by: By[]): Promise<(Sums & Pick<UsageRow, By>)[]> {
  return db
    .selectFrom('daily_usage')
    .select(by as Key[])
    .select(MEASURES.map((measure) => sql<number>`sum(${sql.ref(measure)})`.as(measure)))
    .where('day', '>=', first)
    .groupBy(by as Key[])
    .execute();
}

export function totals<Row extends Sums, By extends keyof Row>(rows: Row[], by: By): Map<Row[By], Sums> {
  const groups = new Map<Row[By], Sums>();
  for (const row of rows) {
    const sums = groups.get(row[by]) ?? { ...NOTHING };
    addTo(sums, row);
    groups.set(row[by], sums);
  }
  return groups;
}

/** What so many tokens cost at an agent's average, which takes its use of the cache into account. */
export function priceOf(tokens: number, agent: Sums = NOTHING): number | undefined {
  const spent = agent.input_tokens + agent.output_tokens;
  return agent.unpriced === 0 && spent > 0 ? (tokens * agent.cost) / spent : undefined;
}

function toUsage({ calls, failed, refused, denied, ...sums }: Sums): Usage {
  return {
    ...{ calls, failed, refused, denied },
    orgRequests: sums.org_requests,
    modelRequests: sums.requests,
    tokens: sums.input_tokens + sums.output_tokens,
    cost: sums.requests > sums.unpriced ? sums.cost : undefined,
  };
}

function heaviestFirst(a: Usage, b: Usage): number {
  return b.tokens - a.tokens || b.calls - a.calls;
}
