import assert from 'node:assert/strict';
import { alternate, median, pluck, timed, type Work } from '../frame/measure.ts';
import { ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { casesQuery, Org } from '../stage/org.ts';
import type { Program } from '../stage/program.ts';
import { agent, Home } from '../stage/reins.ts';

/** Its row rule closes no case, so that both agents print as many rows. */
const ACCESS = {
  Case: { operations: ['read'], masked: ['Priority'], where: "CaseNumber != 'none'" },
  Account: { operations: ['read'], fields: ['Name'] },
};

export const access: Scenario = {
  name: 'access',
  async run(bench) {
    const org = await Org.mock(bench);
    const soql = casesQuery(50);
    const last = String((await org.query(soql)).at(-1)?.CaseNumber);
    async function contender(more: object): Promise<{ program: Program; work: Work }> {
      const client = await (await Home.create(bench, org, [agent(['query_records'], more)])).mcp();
      const work: Work = async () => assert.ok((await client.call('query_records', { soql })).includes(last));
      return { program: client.program, work };
    }
    const both = { narrowed: await contender({ access: ACCESS }), plain: await contender({}) };

    await alternate({ rounds: 1 }, both, ({ program, work }) => program.under(work, { callers: 32, times: 4000 }));
    const many = await alternate(bench, both, ({ program, work }) => program.under(work, { callers: 32, ms: 1000 }));
    // The difference is far smaller than the disk's moods, so the two take turns call by call.
    const one = await alternate({ rounds: 2000 }, both, ({ work }) => timed(work));
    const row = { unit: 'ms', target: ratioAtMost(1.1) };
    return [
      {
        ...row,
        work: 'A read of 50 rows under a row rule and a mask, median',
        reins: median(one.narrowed),
        peer: { name: 'without access', figure: median(one.plain) },
      },
      {
        ...row,
        work: 'The same, CPU time a call with 32 callers',
        reins: pluck(many.narrowed, 'cpuMs'),
        peer: { name: 'without access', figure: pluck(many.plain, 'cpuMs') },
      },
    ];
  },
};
