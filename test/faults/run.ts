import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Bench } from '../../bench/frame/scenario.ts';
import type { Engine } from '../../src/store/migrations/migration.ts';
import type { Evidence } from './evidence.ts';
import { copyBuild, GUARDS } from './guards.ts';
import { Tally } from './history.ts';
import { INVARIANTS } from './invariants.ts';
import { runTrial, type Trial } from './trial.ts';

const ENGINES: Engine[] = ['sqlite', 'postgres'];
const EXAMPLES = 3;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above zero.');
  return Number(text);
}

const options = new Command('npm run faults --')
  .description('Works real nodes under faults, and holds the ledger of the practice org against Reins.')
  .addOption(new Option('--database <name>', 'Only this one').choices(ENGINES))
  .option('--actions <count>', 'At least this many', wholeNumber, 600)
  .option('--faults <count>', 'At least this many', wholeNumber, 50)
  .option('--minutes <count>', 'Fail if that takes longer on one database', wholeNumber, 20)
  .option('--seed <number>', 'Decides the actions and the faults', wholeNumber, randomInt(1, 1e9))
  .addOption(new Option('--break <guard>', 'Pass only if this is caught').choices([...Object.keys(GUARDS), 'all']))
  .parse()
  .opts<Omit<Trial, 'engine' | 'cli'> & { database?: Engine; break?: string }>();

/** Prints each invariant, and gives those that failed. One that found nothing to look at proves nothing, and fails. */
function judge(evidence: Evidence): { violated: string[]; idle: string[] } {
  const verdicts = { violated: [] as string[], idle: [] as string[] };
  for (const [name, [promise, check]] of Object.entries(INVARIANTS)) {
    const findings = [...check(evidence)];
    const violations = findings.filter(Boolean);
    if (violations.length > 0) verdicts.violated.push(name);
    if (findings.length === 0) verdicts.idle.push(name);
    console.log(
      `  ${violations.length > 0 ? 'FAIL' : 'ok  '} ${promise}: ${violations.length} wrong of ${findings.length}`,
    );
    for (const violation of violations.slice(0, EXAMPLES)) console.log(`         ${violation}`);
  }
  return verdicts;
}

async function passes(engine: Engine, broken: string | undefined): Promise<boolean> {
  console.log(`\n${engine}, seed ${options.seed}${broken ? `, with the guard "${broken}" broken` : ''}`);
  const guard = GUARDS[broken ?? ''];
  const bench = new Bench({ long: false, quick: false });
  const started = Date.now();
  try {
    const { evidence, logged } = await runTrial(bench, { ...options, engine, cli: copyBuild(bench.folder(), guard) });
    const { actions, faults } = evidence.history;
    const statuses = new Tally();
    for (const { status } of evidence.calls.values()) statuses.add(status);
    console.log(`  Actions: ${actions}\n  Faults: ${faults}\n  Calls: ${statuses}\n  Errors logged: ${logged}`);
    const { violated, idle } = judge(evidence);
    const isWhole = actions.total >= options.actions && faults.total >= options.faults && idle.length === 0;
    const passed = guard ? violated.includes(guard.invariant) : isWhole && violated.length === 0;
    const [good, bad] = guard ? ['Caught', 'NOT CAUGHT'] : ['Passed', isWhole ? 'FAILED' : 'INCOMPLETE'];
    console.log(`  ${passed ? good : bad}, in ${Math.round((Date.now() - started) / 1000)} s`);
    return passed;
  } finally {
    await bench.close();
  }
}

for (const broken of options.break === 'all' ? Object.keys(GUARDS) : [options.break]) {
  for (const engine of options.database ? [options.database] : ENGINES) {
    if (!(await passes(engine, broken))) process.exitCode = 1;
  }
}
