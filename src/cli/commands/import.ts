import { type ImportOptions, importTools } from '../../app/deploy/import-tools.ts';
import { asUser } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { reportText, tally } from '../report-text.ts';
import { importProject, type ProjectOptions } from './import-project.ts';

type Options = ImportOptions & ProjectOptions & { org?: boolean; project?: string };

export async function run(invocation: Invocation<[], Options>): Promise<number> {
  const { options, settings, out } = invocation;
  if (Boolean(options.org) === Boolean(options.project)) {
    const next = 'Give --org for the tools deployed to the org, or --project DIR for Agentforce metadata.';
    throw invalidUsage('Say where to import from.', next);
  }
  if (options.project) return importProject(options.project, invocation);
  if (options.out) throw invalidUsage('--out goes with --project.', 'Import, then run "reins export DIR".');
  const report = await asUser(settings, ({ store, org }) => importTools(store, org, options));
  const verdict = options.check ? 'Nothing was saved; importing would give' : 'Imported:';
  out.result(report, reportText(report, `${verdict} ${tally(report.changes)}.`));
  return report.errors.length > 0 ? 1 : 0;
}
