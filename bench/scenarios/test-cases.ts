import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { inRepository, Program } from '../stage/program.ts';

const CASES = 100;

/** It passes only on fresh data: an earlier case has closed the same record. */
function closing(number: number): object {
  return {
    case: `Closes a case, ${number}`,
    agent: 'support',
    user: 'support',
    records: { leak: { seed: 'case34' } },
    steps: [
      { call: 'update_case_status', args: { id: '$leak', Status: 'Closed' }, expect: { status: 'pending' } },
      { approve: 'support', expect: { status: 'succeeded' } },
      { query: 'SELECT Status FROM Case WHERE Id = $leak', expect: { rows: [{ Status: 'Closed' }] } },
    ],
  };
}

export const testCases: Scenario = {
  name: 'test-cases',
  async run(bench) {
    const file = join(bench.folder(), 'cases.yaml');
    writeFileSync(file, Array.from({ length: CASES }, (_, at) => JSON.stringify(closing(at))).join('\n---\n'));
    const demo = ['--definitions', inRepository('demo/agents'), '--project', inRepository('demo/org')];
    const seconds: number[] = [];
    for (let round = 0; round < Math.min(bench.rounds, 3); round++) {
      const started = performance.now();
      const printed = await Program.node(
        bench,
        [inRepository('dist/cli.js'), 'test', file, ...demo, '--json'],
        {},
      ).output();
      seconds.push((performance.now() - started) / 1000);
      assert.equal(JSON.parse(printed).passed, CASES);
    }
    const work = '`reins test`, whole: 100 cases that each propose, approve and check a change on fresh data';
    return [{ work, unit: 's', reins: seconds, target: atMost(10) }];
  },
};
