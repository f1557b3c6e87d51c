import assert from 'node:assert/strict';
import { alternate, load, pluck, timed } from '../frame/measure.ts';
import { type Row, ratioAtMost } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { caseAgent, startModel } from '../stage/chat.ts';
import { callOverHttp, StdioClient } from '../stage/mcp-client.ts';
import { casesQuery, Org, WAN_MS } from '../stage/org.ts';
import { communityServer, queryCases, salesforceCli } from '../stage/peers.ts';
import { inRepository, Program } from '../stage/program.ts';
import { Home, type Server } from '../stage/reins.ts';

/** Starts whatever process an interface needs, and gives the read. */
type Open = () => Promise<{ read(): Promise<string>; program?: Program }>;

const TOOL = 'cases_0';
const ARGS = { status: 'Closed' };

/** One small read through each interface, with a distant org, where round trips decide. */
export const interfaces: Scenario = {
  name: 'interfaces',
  async run(bench) {
    const org = await Org.mock(bench);
    const all = { ...(await reinsInterfaces(bench, org)), ...(await peerInterfaces(bench, org)) };
    await org.delay(WAN_MS);
    const samples = await alternate({ rounds: Math.min(bench.rounds, 3) }, all, async (open) => {
      const started = performance.now();
      const { read, program } = await open();
      const checked = async (): Promise<void> => assert.match(await read(), /5 Case records|5 records/);
      await checked();
      const cold = performance.now() - started;
      const warm = program ? (await load(checked, { times: 5 })).medianMs : cold;
      await program?.stop();
      return { cold, warm };
    });

    const limit = { name: 'one round trip', figure: await timed(() => org.query(casesQuery(5))) };
    const row = (name: keyof typeof all, state: 'cold' | 'warm', peer?: keyof typeof all): Row => ({
      work: `${name}: a read, the org ${WAN_MS} ms away, ${state === 'cold' ? 'from a cold start' : 'warm'}`,
      unit: 'ms',
      reins: pluck(samples[name], state),
      limit,
      ...(peer && { peer: { name: peer, figure: pluck(samples[peer], state) } }),
    });
    const served = ['HTTP MCP', 'API', 'Chat', 'Library'] as const;
    return [
      { ...row('CLI', 'cold', '`sf data query`'), target: ratioAtMost(0.5) },
      { ...row('stdio MCP', 'cold', 'answerai'), target: ratioAtMost(1) },
      ...served.map((name) => row(name, 'cold')),
      { ...row('stdio MCP', 'warm', 'answerai'), target: ratioAtMost(0.6) },
      ...served.map((name) => row(name, 'warm')),
    ];
  },
};

async function reinsInterfaces(
  bench: Bench,
  org: Org,
): Promise<Record<'CLI' | 'stdio MCP' | 'HTTP MCP' | 'API' | 'Chat' | 'Library', Open>> {
  const home = await Home.create(bench, org, caseAgent(5), await startModel(bench, org, { toolSteps: 1 }));
  const key = await home.key('call,chat');
  const served = (read: (server: Server) => Promise<string>): Open => {
    return async () => {
      const server = await home.serve(key);
      return { program: server.program, read: () => read(server) };
    };
  };
  const piped = (client: StdioClient): Awaited<ReturnType<Open>> => ({
    program: client.program,
    read: () => client.call(TOOL, ARGS),
  });
  const libraryUser = inRepository('bench/mocks/library-user.js');
  return {
    CLI: async () => ({
      read: async () => (await home.run('call', 'bench', TOOL, '--args', JSON.stringify(ARGS))).text,
    }),
    'stdio MCP': async () => piped(await home.mcp()),
    'HTTP MCP': served(({ http }) => callOverHttp(http, TOOL, ARGS)),
    API: served(async (server) => (await server.call(TOOL, ARGS)).text),
    Chat: served(async (server) => (await server.chat()).events),
    Library: async () => piped(await StdioClient.open(Program.node(bench, [libraryUser], home.env))),
  };
}

async function peerInterfaces(bench: Bench, org: Org): Promise<Record<'answerai' | '`sf data query`', Open>> {
  const sf = await salesforceCli(bench, org);
  const query = (): Promise<{ records: object[] }> => sf('data', 'query', '--query', casesQuery(5));
  return {
    '`sf data query`': async () => ({ read: async () => `${(await query()).records.length} records` }),
    async answerai() {
      const client = await communityServer(bench, 'answerai', org);
      return { program: client.program, read: () => queryCases(client, 5) };
    },
  };
}
