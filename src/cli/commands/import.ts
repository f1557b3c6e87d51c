import { type ImportOptions, importTools } from '../../app/deploy/import-tools.ts';
import { asUser } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { reportText, tally } from '../report-text.ts';

export async function run({
  options,
  settings,
  out,
}: Invocation<[], ImportOptions & { org?: boolean }>): Promise<number> {
  if (!options.org) throw invalidUsage('Say where to import from.', 'Add --org to read the tools deployed to the org.');
  const report = await asUser(settings, ({ store, org }) => importTools(store, org, options));
  const verdict = options.check ? 'Nothing was saved; importing would give' : 'Imported:';
  out.result(report, reportText(report, `${verdict} ${tally(report.changes)}.`));
  return report.errors.length > 0 ? 1 : 0;
}
