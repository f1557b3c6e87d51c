import assert from 'node:assert/strict';
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { alternate, median, pluck, type Work, warmUp } from '../frame/measure.ts';
import { atMost, type Named, ratioAtLeast, ratioAtMost } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { API, casesQuery, Org } from '../stage/org.ts';
import { communityServer, queryCases } from '../stage/peers.ts';
import type { Program } from '../stage/program.ts';
import { agent, Home } from '../stage/reins.ts';

const REST_SECONDS = 32;

export const stdio: Scenario = {
  name: 'stdio',
  async run(bench) {
    const org = await Org.mock(bench);
    const soql = casesQuery(50);
    const last = String((await org.query(soql)).at(-1)?.CaseNumber);
    const contender = (program: Program, ask: () => Promise<string>): { program: Program; work: Work } => ({
      program,
      work: async () => assert.ok((await ask()).includes(last)),
    });
    const reins = await (await Home.create(bench, org, [agent(['query_records'])])).mcp();
    const answerai = await communityServer(bench, 'answerai', org);
    const tsmztech = await communityServer(bench, 'tsmztech', org);
    const path = `${API}/query?${new URLSearchParams({ q: soql })}`;
    const all = {
      reins: contender(reins.program, () => reins.call('query_records', { soql })),
      answerai: contender(answerai.program, () => queryCases(answerai, 50)),
      tsmztech: contender(tsmztech.program, () => queryCases(tsmztech, 50)),
      mock: contender(org.program, () => org.http.text(path)),
    };

    await warmUp(all, 4000);
    const many = await alternate(bench, all, ({ program, work }) => program.under(work, { callers: 32, ms: 1000 }));
    const one = await alternate(bench, all, ({ program, work }) => program.under(work, { ms: 400 }));
    const sync = medianSyncMs(bench);
    await sleep(REST_SECONDS * 1000);

    const best = (figureOf: (name: 'answerai' | 'tsmztech') => number[], sign: 1 | -1): Named => {
      const name = sign * median(figureOf('answerai')) > sign * median(figureOf('tsmztech')) ? 'answerai' : 'tsmztech';
      return { name, figure: figureOf(name) };
    };
    return [
      {
        work: 'That query over stdio MCP, 32 callers',
        unit: 'calls/s',
        reins: pluck(many.reins, 'perSecond'),
        peer: best((name) => pluck(many[name], 'perSecond'), 1),
        limit: { name: 'straight to the mock', figure: pluck(many.mock, 'perSecond') },
        target: ratioAtLeast(2),
      },
      {
        work: 'The same, CPU time a call',
        unit: 'ms',
        reins: pluck(many.reins, 'cpuMs'),
        peer: best((name) => pluck(many[name], 'cpuMs'), -1),
      },
      {
        work: 'The same, 1 caller, median',
        unit: 'ms',
        reins: pluck(one.reins, 'medianMs'),
        peer: best((name) => pluck(one[name], 'medianMs'), -1),
        limit: { name: 'the mock and one disk sync', figure: pluck(one.mock, 'medianMs').map((ms) => ms + sync) },
        target: ratioAtMost(0.6),
      },
      {
        work: `Memory ${REST_SECONDS} s after that load`,
        unit: 'MiB',
        reins: reins.program.mebibytes(),
        peer: best((name) => [all[name].program.mebibytes()], -1),
        target: atMost(120),
      },
    ];
  },
};

/** The cheapest durable write there is: one page, over a part of a file that is already on disk. */
function medianSyncMs(bench: Bench): number {
  const file = openSync(join(bench.folder(), 'page'), 'w');
  const samples = Array.from({ length: 200 }, (_, index) => {
    const started = performance.now();
    writeSync(file, Buffer.alloc(4096, index), 0, 4096, 0);
    fdatasyncSync(file);
    return performance.now() - started;
  });
  closeSync(file);
  return median(samples);
}
