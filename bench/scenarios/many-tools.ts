import assert from 'node:assert/strict';
import { alternate, load, pluck, type Work } from '../frame/measure.ts';
import { ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseTools } from '../stage/chat.ts';
import { Org } from '../stage/org.ts';
import { agent, Home } from '../stage/reins.ts';

export const manyTools: Scenario = {
  name: 'many-tools',
  async run(bench) {
    const org = await Org.mock(bench);
    const callAmong = async (count: number): Promise<Work> => {
      const tools = caseTools(count);
      const reins = await (await Home.create(bench, org, [...tools, agent(tools.map(({ tool }) => tool))])).mcp();
      const work: Work = async () =>
        assert.match(await reins.call(`cases_${count - 1}`, { status: 'Closed' }), /^5 Case records/);
      await load(work, { callers: 8, times: 4000 });
      return work;
    };
    const homes = { few: await callAmong(10), many: await callAmong(1000) };
    const { few, many } = await alternate({ rounds: bench.rounds * 3 }, homes, (work) => load(work, { ms: 150 }));
    return [
      {
        work: 'A call with 1,000 tools defined and assigned, median',
        unit: 'ms',
        reins: pluck(many, 'medianMs'),
        peer: { name: 'with 10', figure: pluck(few, 'medianMs') },
        target: ratioAtMost(1.1),
      },
    ];
  },
};
