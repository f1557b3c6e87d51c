import assert from 'node:assert/strict';
import { alternate, pluck, type Work, warmUp } from '../frame/measure.ts';
import { ratioAtLeast } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { Http } from '../stage/http.ts';
import { callOverHttp } from '../stage/mcp-client.ts';
import { casesQuery, Org } from '../stage/org.ts';
import { bareServer } from '../stage/peers.ts';
import type { Program } from '../stage/program.ts';
import { agent, Home } from '../stage/reins.ts';

export const http: Scenario = {
  name: 'http',
  async run(bench) {
    const org = await Org.mock(bench);
    const soql = casesQuery(50);
    const last = String((await org.query(soql)).at(-1)?.CaseNumber);
    const reins = await (await Home.create(bench, org, [agent(['query_records'])])).serve();
    const bare = bareServer(bench, org);
    const bareHttp = new Http(bench, (await bare.ready()).url);
    const contender = (program: Program, ask: () => Promise<string>): { program: Program; work: Work } => ({
      program,
      work: async () => assert.ok((await ask()).includes(last)),
    });
    const all = {
      mcp: contender(reins.program, () => callOverHttp(reins.http, 'query_records', { soql })),
      bare: contender(bare, () => callOverHttp(bareHttp, 'query_records', { soql })),
      api: contender(reins.program, async () => (await reins.call('query_records', { soql })).text),
    };

    await warmUp(all, 4000);
    const many = await alternate(bench, all, ({ program, work }) => program.under(work, { callers: 32, ms: 1000 }));
    const row = {
      unit: 'calls/s',
      peer: { name: 'a bare SDK server that only forwards it', figure: pluck(many.bare, 'perSecond') },
      target: ratioAtLeast(0.8),
    };
    return [
      {
        work: 'The query of 50 cases over HTTP MCP, with a key, 32 callers',
        reins: pluck(many.mcp, 'perSecond'),
        ...row,
      },
      { work: 'The same over the HTTP API', reins: pluck(many.api, 'perSecond'), ...row },
    ];
  },
};
