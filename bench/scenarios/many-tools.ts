import assert from 'node:assert/strict';
import { alternate, load, pluck, type Work, warmUp } from '../frame/measure.ts';
import { ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { caseAgent } from '../stage/chat.ts';
import { Org } from '../stage/org.ts';
import { Home } from '../stage/reins.ts';

export const manyTools: Scenario = {
  name: 'many-tools',
  async run(bench) {
    const org = await Org.mock(bench);
    const callAmong = async (count: number): Promise<{ work: Work }> => {
      const reins = await (await Home.create(bench, org, caseAgent(count))).mcp();
      const work: Work = async () =>
        assert.match(await reins.call(`cases_${count - 1}`, { status: 'Closed' }), /^5 Case records/);
      return { work };
    };
    const homes = { few: await callAmong(10), many: await callAmong(1000) };
    await warmUp(homes, 4000);
    const { few, many } = await alternate({ rounds: bench.rounds * 3 }, homes, ({ work }) => load(work, { ms: 150 }));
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
