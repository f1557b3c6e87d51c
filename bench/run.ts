import { parseArgs } from 'node:util';
import { describeRow, type Row } from './frame/row.ts';
import { Bench } from './frame/scenario.ts';
import { writeTable } from './frame/table.ts';
import { SCENARIOS } from './scenarios/list.ts';

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', multiple: true },
    long: { type: 'boolean', default: false },
    quick: { type: 'boolean', default: false },
    write: { type: 'boolean', default: false },
  },
});

const names = SCENARIOS.map(({ name }) => name);
const wanted = options.only?.flatMap((list) => list.split(','));
const unknown = wanted?.find((name) => !names.includes(name));
if (unknown) refuse(`There is no scenario "${unknown}". Choose from: ${names.join(', ')}.`);
if (Number.parseInt(process.versions.node, 10) < 22) refuse('The peers need Node 22 or later.');
if (options.quick && options.write) refuse('--quick is too rough for the table. Leave out one of --quick and --write.');

let leaving: Promise<never> | undefined;

for (const scenario of SCENARIOS.filter(({ name, long }) => wanted?.includes(name) ?? (options.long || !long))) {
  const started = performance.now();
  const bench = new Bench(options);
  const interrupt = (): void => {
    leaving = bench.close().then(() => process.exit(130));
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  console.log(`\n${scenario.name}`);
  try {
    const rows: Row[] = await scenario.run(bench);
    for (const row of rows) console.log(`  ${describeRow(row)}`);
    if (options.write) writeTable(names, scenario.name, rows);
  } catch (error) {
    // An interrupted scenario has not failed, and the next must not start.
    await leaving;
    console.error(error);
    if (options.write) writeTable(names, scenario.name, 'failed');
    process.exitCode = 1;
  } finally {
    await leaving;
    await bench.close();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
  console.log(`  (${Math.round((performance.now() - started) / 1000)} s)`);
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
