import assert from 'node:assert/strict';
import { newId } from '../../src/core/ids.ts';
import { openStore } from '../../src/store/store.ts';
import { alternate, load, pluck, type Work, warmUp } from '../frame/measure.ts';
import { type Row, ratioAtMost } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { casesQuery, Org } from '../stage/org.ts';
import { startPostgres } from '../stage/postgres.ts';
import { agent, Home } from '../stage/reins.ts';

const SMALL = 10_000;
const LARGE = 5_000_000;
const USERS = 1000;
const PER_COMMIT = 5000;

export const auditSize: Scenario = {
  name: 'audit-size',
  long: true,
  run: (bench) => compare(bench, 'SQLite'),
};

export const auditSizeOnPostgres: Scenario = {
  name: 'audit-size-postgres',
  long: true,
  run: (bench) => compare(bench, 'PostgreSQL'),
};

async function compare(bench: Bench, engine: 'SQLite' | 'PostgreSQL'): Promise<Row[]> {
  const org = await Org.mock(bench);
  const create = async (): Promise<Home> =>
    Home.create(
      bench,
      org,
      [agent(['query_records'])],
      engine === 'SQLite' ? {} : { REINS_DATABASE_URL: await startPostgres(bench) },
    );
  const [small, large] = [await create(), await create()];
  await fill(small, SMALL);
  await fill(large, LARGE / 10);
  const tenth = await verify(large, LARGE / 10);
  await fill(large, LARGE);
  const whole = await verify(large, LARGE);
  const homes = { small: await caller(small), large: await caller(large) };
  await warmUp(homes, 1000);
  const samples = await alternate({ rounds: bench.rounds * 3 }, homes, ({ work }) => load(work, { times: 100 }));
  const count = (number: number): string => number.toLocaleString('en-US');
  return [
    {
      work: `A read on ${engine} with ${count(LARGE)} audit entries and as many calls, median`,
      unit: 'ms',
      reins: pluck(samples.large, 'medianMs'),
      peer: { name: `with ${count(SMALL)}`, figure: pluck(samples.small, 'medianMs') },
      target: ratioAtMost(1.2),
    },
    {
      work: '`audit verify` of them, peak memory',
      unit: 'MiB',
      reins: whole.mebibytes,
      peer: { name: 'of a tenth', figure: tenth.mebibytes },
      target: ratioAtMost(1.2),
    },
    { work: 'The same, speed', unit: 'entries/s', reins: whole.perSecond },
  ];
}

async function caller(home: Home): Promise<{ work: Work }> {
  const server = await home.serve();
  return {
    work: async () => assert.match((await server.call('query_records', { soql: casesQuery(5) })).text, /^5 Case/),
  };
}

/** Adds small reads, with real links of the chain, until the log is this long. */
async function fill({ env }: Home, entries: number): Promise<void> {
  const store = await openStore({ home: env.REINS_HOME ?? '', databaseUrl: env.REINS_DATABASE_URL });
  const call = { agent: 'bench', tool: 'query_records', tool_version: 1, text: '0 Case records.', content: '{}' };
  const kind = { category: 'read', channel: 'api', status: 'succeeded' } as const;
  let { seq } = await store.db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  while (seq < entries) {
    seq = await store.commit((tx) => {
      let last = seq;
      while (last < Math.min(entries, seq + PER_COMMIT)) {
        const [id, userId] = [newId(), `user ${last % USERS}`];
        tx.append('calls', { ...call, ...kind, id, user_id: userId, created_at: tx.now, updated_at: tx.now });
        last = tx.audit({
          type: 'call.succeeded',
          userId,
          agent: call.agent,
          tool: call.tool,
          callId: id,
          payload: kind,
        });
      }
      return last;
    });
  }
  await store.close();
}

async function verify(home: Home, entries: number): Promise<{ mebibytes: number; perSecond: number }> {
  const [program, started] = [home.start('audit', 'verify', '--json'), performance.now()];
  let mebibytes = 0;
  const watch = setInterval(() => {
    if (program.child.exitCode === null) mebibytes = program.mebibytes('peak') || mebibytes;
  }, 20);
  const verdict = JSON.parse(await program.output().finally(() => clearInterval(watch)));
  assert.deepEqual([verdict.intact, verdict.entries], [true, entries]);
  return { mebibytes, perSecond: (entries * 1000) / (performance.now() - started) };
}
