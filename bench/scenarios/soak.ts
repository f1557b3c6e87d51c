import assert from 'node:assert/strict';
import { load, median } from '../frame/measure.ts';
import { ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseAgent, startModel } from '../stage/chat.ts';
import { callOverHttp } from '../stage/mcp-client.ts';
import { Org } from '../stage/org.ts';
import { Home } from '../stage/reins.ts';

export const soak: Scenario = {
  name: 'soak',
  long: true,
  async run(bench) {
    const org = await Org.mock(bench);
    const server = await (await Home.create(bench, org, caseAgent(25), await startModel(bench, org))).serve();
    const work = async (): Promise<void> => {
      await server.chat();
      assert.match((await server.call('cases_0', { status: 'Closed' })).text, /^5 Case/);
      assert.match(await callOverHttp(server.http, 'cases_1', { status: 'Closed' }), /^5 Case/);
    };
    const memory: number[] = [];
    const sampling = setInterval(() => memory.push(server.program.mebibytes()), 1000);
    const { done } = await load(work, { callers: 8, ms: 600_000 }).finally(() => clearInterval(sampling));
    return [
      {
        work: `Memory in the last two of ten minutes: ${done.toLocaleString('en-US')} each of chats, API and MCP calls`,
        unit: 'MiB',
        reins: median(memory.slice(-120)),
        peer: { name: 'in the third and fourth', figure: median(memory.slice(120, 240)) },
        target: ratioAtMost(1.05),
      },
    ];
  },
};
