import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { type PracticeOrg, ProjectError, startPracticeOrg } from '../../../practice-org/index.ts';
import { runCases } from '../../app/cases/run-cases.ts';
import { loadSuite } from '../../app/cases/suite.ts';
import { ReinsError } from '../../core/errors.ts';
import { onDisk } from '../../definitions/files.ts';
import { describeFinding } from '../../definitions/findings.ts';
import { cardText } from '../card.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage, wholeNumber } from '../options.ts';
import { resultText, totalsOf, totalsText } from '../test-text.ts';
import { render, styled } from '../text.ts';

const DEFAULT_RUNS = 3;

interface Options {
  project?: string;
  definitions?: string;
  only?: string;
  runs?: string;
  passRate?: string;
  record?: boolean;
  replay?: boolean;
  strict?: boolean;
  junit?: string;
}

export async function run({ args: [path], options, env, out }: Invocation<[string], Options>): Promise<number> {
  const started = performance.now();
  if (options.record && options.replay) throw invalidUsage('--record and --replay do not go together.', 'Choose one.');
  const runs = wholeNumber('--runs', options.runs, 1, 100) ?? DEFAULT_RUNS;
  const passRate = wholeNumber('--pass-rate', options.passRate, 1, 100) ?? 100;
  const suite = await loadSuite(path, options);
  const { project } = suite;
  let skipped: PracticeOrg['skipped'] = [];
  let file: string | undefined;

  const cases = await runCases(suite, {
    async startOrg() {
      const org = await startPracticeOrg({ project }).catch(explainProject);
      skipped = org.skipped;
      return org;
    },
    showCard: (card) => render(cardText(card), false),
    env,
    mode: options.record ? 'record' : options.replay ? 'replay' : 'auto',
    runs,
    passRate,
    only: options.only,
    onDrafts(drafts) {
      out.print(styled('dim', orgLine(project, skipped.length)));
      for (const draft of drafts) out.note([styled('yellow', 'Withheld in this org: '), describeFinding(draft)]);
    },
    onResult(result) {
      if (result.file !== file) out.print(['\n', styled('bold', result.file)]);
      file = result.file;
      out.print(resultText(result));
    },
  });

  const totals = totalsOf(cases);
  const ok = totals.passed > 0 && totals.failed + totals.outOfDate === 0 && !(options.strict && totals.notRun > 0);
  if (options.junit) await save(options.junit, (await import('../../app/cases/junit.ts')).junitXml(cases));
  out.result(
    { ok, ...totals, project: project ?? null, skipped, cases },
    totalsText(totals, performance.now() - started),
  );
  return ok ? 0 : 1;
}

function orgLine(project: string | undefined, skipped: number): string {
  if (project === undefined) return 'No DX project was found, so the practice org is the demo company.';
  const folder = relative('.', project) || '.';
  const left = ` It skips ${skipped} of its parts; "reins practice-org --project ${folder}" lists them.`;
  return `The practice org is built from the DX project in ${folder === '.' ? 'this folder' : folder}.${skipped > 0 ? left : ''}`;
}

function explainProject(error: unknown): never {
  if (!(error instanceof ProjectError)) throw error;
  throw new ReinsError('input', 'invalid_project', error.message, 'Fix that file, or check --project.');
}

function save(path: string, text: string): Promise<void> {
  return onDisk('write to', path, async () => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  });
}
