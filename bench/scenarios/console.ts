import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { chromium } from 'playwright-core';
import { summarize } from '../../src/app/insights/roll-up.ts';
import { DAY } from '../../src/core/clock.ts';
import { openStore } from '../../src/store/store.ts';
import { findChromium } from '../../test/support/chromium.ts';
import { timed } from '../frame/measure.ts';
import { atMost, type Row } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseAgent, startModel } from '../stage/chat.ts';
import { Org } from '../stage/org.ts';
import { inRepository, Program } from '../stage/program.ts';
import { Home } from '../stage/reins.ts';

export const firstLoad: Scenario = {
  name: 'first-load',
  async run(bench) {
    const { url } = await Program.node(bench, [inRepository('dist/cli.js'), 'demo', '--port', '0', '--json']).ready();
    const browser = await chromium.launch({ executablePath: findChromium() });
    bench.defer(() => browser.close());
    const page = await browser.newPage({ baseURL: url, locale: 'en-US' });
    await page.request.post('/auth/demo?role=admin', { headers: { origin: url } });
    await page.goto('/');
    await page.getByRole('link', { name: 'Support' }).waitFor();
    const bytes = await page.evaluate<number>(
      'document.fonts.ready.then(() => performance.getEntries().reduce((sum, { encodedBodySize = 0 }) => sum + encodedBodySize, 0))',
    );
    return [
      { work: "The console's first page as sent, with its font", unit: 'KB', reins: bytes / 1000, target: atMost(250) },
    ];
  },
};

export const consoleLists: Scenario = {
  name: 'console-lists',
  async run(bench) {
    const calls = bench.long ? 1_000_000 : 100_000;
    const org = await Org.mock(bench);
    const home = await Home.create(bench, org, caseAgent(5), await startModel(bench, org));
    const first = await home.serve();
    const conversation = (await first.chat()).id;
    await first.program.stop();
    await fill(home, calls);
    const http = await home.client((await home.serve()).http.url, 'audit');
    const longAgo = new Date(Date.now() - 80 * DAY).toISOString();
    const pages: Record<string, [path: string, entries?: number][]> = {
      'The lists of calls and conversations': [
        ['calls?everyone=true', 50],
        ['calls?everyone=true&category=action', 50],
        ['calls?everyone=true&status=refused,failed', 50],
        ['calls?everyone=true&status=stale', 0],
        ['calls?category=action', 0],
        ['calls?status=pending,unknown', 0],
        ['conversations?everyone=true', 1],
      ],
      "A conversation's timeline and exact request": [
        [`conversations/${conversation}/timeline`],
        [`conversations/${conversation}/requests/2`],
      ],
      'The audit, by each filter': [
        ['audit?details=true', 50],
        ['audit?tool=tool_3&type=call.refused', 50],
        ['audit?agent=bench&type=call.succeeded', 5],
        ['audit?tool=never_called', 0],
        ['audit?agent=agent_1&tool=tool_2', 0],
        ['audit?recordId=500000000000001AAA', 0],
        [`audit?to=${longAgo}`, 50],
      ],
      'Insights for 90 days': [['insights?days=90']],
    };
    const rows: Row[] = [];
    for (const [name, paths] of Object.entries(pages)) {
      const slowest = async (): Promise<number> => {
        const times = [];
        for (const [path, entries] of paths) {
          times.push(
            await timed(async () => assert.equal((await http.json<unknown[]>(`/api/${path}`)).length, entries, path)),
          );
        }
        return Math.max(...times);
      };
      await slowest();
      const reins = [];
      for (let round = 0; round < bench.rounds; round++) reins.push(await slowest());
      rows.push({
        work: `${name}, with ${calls.toLocaleString('en-US')} calls stored, slowest`,
        unit: 'ms',
        reins,
        target: atMost(200),
      });
    }
    return rows;
  },
};

/**
 * Copies a real call over 90 days, 47 users, 5 agents and 25 tools. One in 11 is an action and one in 53 is refused.
 * The copies' audit entries are not chained. Then it does what a server's background would have done meanwhile.
 */
async function fill({ env }: Home, calls: number): Promise<void> {
  const store = await openStore({ home: String(env.REINS_HOME) });
  const [start, step, count] = [Date.now() - 90 * DAY, Math.floor((90 * DAY) / calls), calls].map((each) =>
    sql.lit(each),
  );
  await store.commit(async ({ db }) => {
    await sql`
      insert into calls (id, user_id, agent, tool, tool_version, category, channel, status, created_at, updated_at, text, content)
      with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${count})
      select printf('%018d', n), printf('005%015d', n % 47), 'agent_' || (n % 5), 'tool_' || (n % 25), 1,
        iif(n % 11, 'read', 'action'), 'mcp', iif(n % 53, 'succeeded', 'refused'),
        ${start} + n * ${step}, ${start} + n * ${step}, text, content
      from numbers, (select text, content from calls limit 1)`.execute(db);
    await sql`
      insert into audit (seq, at, type, user_id, agent, tool, call_id, payload_hash, hash)
      select seq + cast(calls.id as integer), created_at, 'call.' || status, user_id, agent, tool, calls.id, hash, hash
      from calls, head where channel = 'mcp'`.execute(db);
    await sql`insert into audit_payloads select seq, (select content from calls limit 1) from audit where seq > (select seq from head)`.execute(
      db,
    );
  });
  await store.commit(({ db }) => sql`update head set seq = seq + ${count}`.execute(db));
  await summarize(store);
  await store.close();
}
