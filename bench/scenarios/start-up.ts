import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { alternate, median, pluck } from '../frame/measure.ts';
import { atMost, type Named, ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import type { StdioClient } from '../stage/mcp-client.ts';
import { Org } from '../stage/org.ts';
import { communityServer } from '../stage/peers.ts';
import { Program } from '../stage/program.ts';
import { agent, BUILT_INS, Home } from '../stage/reins.ts';

export const startUp: Scenario = {
  name: 'start-up',
  async run(bench) {
    const org = await Org.mock(bench);
    const home = await Home.create(bench, org, [agent(BUILT_INS)]);
    const listed = async (opening: Promise<StdioClient>): Promise<Program> => {
      const client = await opening;
      assert.ok((await client.tools()).length >= 15);
      return client.program;
    };
    const starts = {
      reins: () => listed(home.mcp()),
      answerai: () => listed(communityServer(bench, 'answerai', org)),
      tsmztech: () => listed(communityServer(bench, 'tsmztech', org)),
      async node() {
        const program = Program.node(bench, ['-e', 'console.log("{}"); process.stdin.resume()']);
        await program.ready();
        return program;
      },
    };
    const measure = async (start: () => Promise<Program>): Promise<{ ms: number; mebibytes: number }> => {
      const started = performance.now();
      const program = await start();
      const ms = performance.now() - started;
      await sleep(100);
      const mebibytes = program.mebibytes();
      await program.stop();
      return { ms, mebibytes };
    };

    await alternate({ rounds: 1 }, starts, measure);
    const samples = await alternate(bench, starts, measure);
    const figures = (key: 'ms' | 'mebibytes'): { reins: number[]; peer: Named; limit: Named } => {
      const isLower = median(pluck(samples.answerai, key)) < median(pluck(samples.tsmztech, key));
      const name = isLower ? 'answerai' : 'tsmztech';
      return {
        reins: pluck(samples.reins, key),
        peer: { name, figure: pluck(samples[name], key) },
        limit: { name: 'bare Node', figure: pluck(samples.node, key) },
      };
    };
    return [
      { work: 'From start to the first `tools/list`', unit: 'ms', ...figures('ms'), target: ratioAtMost(1) },
      { work: 'Idle memory after that', unit: 'MiB', ...figures('mebibytes'), target: atMost(120) },
    ];
  },
};
