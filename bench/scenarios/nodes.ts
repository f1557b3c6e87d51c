import assert from 'node:assert/strict';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Call } from '../../src/core/call.ts';
import { alternate, load, median, pluck, timed, type Work } from '../frame/measure.ts';
import { atMost, type Named, type Row } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import type { Http } from '../stage/http.ts';
import { casesQuery, Org } from '../stage/org.ts';
import { startPostgres } from '../stage/postgres.ts';
import { agent, Home, type Server } from '../stage/reins.ts';

const SHAPE = { callers: 96, ms: 2000 };
const READ = { tool: 'query_records', args: { soql: casesQuery(5) } };
const LOCK_SAMPLE_MS = 20;

interface Installation {
  servers: Server[];
  /** A client that may approve and stop. */
  admin: Http;
  observer?: pg.Client | undefined;
}

/** `busy` has how much of the time each thing that could be the bottleneck was in use, in percent. */
interface Sample {
  perSecond: number;
  busy: Record<string, number>;
}

export const nodes: Scenario = {
  name: 'nodes',
  long: true,
  async run(bench) {
    const org = await Org.mock(bench);
    const three = await install(bench, org, 3, await startPostgres(bench));
    const installations = {
      'SQLite, 1 node': await install(bench, org, 1),
      'PostgreSQL, 1 node': { ...three, servers: three.servers.slice(0, 1) },
      'PostgreSQL, 2 nodes': { ...three, servers: three.servers.slice(0, 2) },
      'PostgreSQL, 3 nodes': three,
    };
    const rows: Row[] = [];
    for (const [kind, workOn] of Object.entries({ Reads: reads, 'Approved writes': writes })) {
      for (const each of Object.values(installations)) await load(workOn(each), SHAPE);
      const samples = await alternate(bench, installations, (each) => measure(each, workOn(each)));
      for (const [name, own] of Object.entries(samples)) {
        const work = `${kind} over HTTP on ${name}, ${SHAPE.callers} callers`;
        rows.push({ work, unit: 'calls/s', reins: pluck(own, 'perSecond'), limit: bottleneck(own) });
      }
    }
    const stops = [];
    for (let round = 0; round < bench.rounds * 4; round++) stops.push(await timeToStop(three));
    const work = 'From asking one node to stop until each of 3 has refused a call';
    return [...rows, { work, unit: 'ms', reins: stops, target: atMost(1000) }];
  },
};

async function install(bench: Bench, org: Org, count: number, url?: string): Promise<Installation> {
  const home = await Home.create(
    bench,
    org,
    [agent(['query_records', 'create_records'])],
    url ? { REINS_DATABASE_URL: url } : {},
  );
  const key = await home.key('call');
  const servers = await Promise.all(Array.from({ length: count }, () => home.serve(key)));
  const observer = url ? new pg.Client(url) : undefined;
  await observer?.connect();
  bench.defer(() => observer?.end());
  return { servers, observer, admin: await home.client(servers[0]?.http.url ?? '', 'approve,admin') };
}

function inTurn({ servers }: Installation, work: (server: Server) => Promise<unknown>): Work {
  let next = 0;
  return () => work(servers[next++ % servers.length] as Server);
}

function reads(installation: Installation): Work {
  return inTurn(installation, async (server) =>
    assert.match((await server.call(READ.tool, READ.args)).text, /^5 Case/),
  );
}

/** Proposed, approved and sent: a new record each time. */
function writes(installation: Installation): Work {
  return inTurn(installation, async (server) => {
    const { id, card } = await server.call('create_records', {
      object: 'Contact',
      records: [{ LastName: `${Math.random()}` }],
    });
    const sent: Call = JSON.parse(
      await server.http.text(`/api/calls/${id}/approve`, { digest: card?.digest }, installation.admin.headers),
    );
    assert.equal(sent.status, 'succeeded', sent.text);
  });
}

async function measure({ servers, observer }: Installation, work: Work): Promise<Sample> {
  const spent = (): number[] => servers.map(({ program }) => program.cpuMs());
  const idle = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0);
  const [spentBefore, idleBefore, started] = [spent(), idle(), performance.now()];
  const [{ perSecond }, lock] = await Promise.all([load(work, SHAPE), observer && lockHeld(observer)]);
  const percent = (ms: number): number => (100 * ms) / (performance.now() - started);
  const busy = {
    [`the machine's ${cpus().length} cores`]: 100 - percent((idle() - idleBefore) / cpus().length),
    "a node's one thread": percent(Math.max(...spent().map((ms, at) => ms - (spentBefore[at] ?? 0)))),
    "the audit head's lock": lock ?? 0,
  };
  return { perSecond, busy };
}

/** A transaction has an id from the moment that it locks the head. */
async function lockHeld(observer: pg.Client): Promise<number> {
  const seen: boolean[] = [];
  for (const end = performance.now() + SHAPE.ms; performance.now() < end; await sleep(LOCK_SAMPLE_MS)) {
    const query = "select from pg_stat_activity where application_name = 'reins' and backend_xid is not null";
    seen.push((await observer.query(query)).rows.length > 0);
  }
  return (100 * seen.filter(Boolean).length) / seen.length;
}

function bottleneck(samples: Sample[]): Named {
  const candidates = Object.keys(samples[0]?.busy ?? {}).map((name) => ({
    name,
    share: median(samples.map(({ busy }) => busy[name] ?? 0)),
  }));
  const [first, second] = candidates.toSorted((a, b) => b.share - a.share);
  assert.ok(first && second);
  return {
    figure: Math.round(first.share),
    name: `% use of ${first.name}; next, ${Math.round(second.share)}% of ${second.name}`,
  };
}

async function timeToStop({ servers, admin }: Installation): Promise<number> {
  const untilRefused = async ({ http }: Server): Promise<void> => {
    for (;;) {
      const { status, error } = await http.json<Call>('/api/agents/bench/calls', READ);
      if (status !== 'succeeded') return assert.equal(error?.code, 'stopped');
    }
  };
  const ms = await timed(() => Promise.all([admin.text('/api/stop', { scope: 'all' }), ...servers.map(untilRefused)]));
  await admin.text('/api/resume', { scope: 'all' });
  return ms;
}
