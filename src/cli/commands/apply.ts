import { asUser } from '../../app/reins.ts';
import { applyDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import { DefinitionsError } from '../../definitions/findings.ts';
import type { Invocation } from '../command.ts';
import { reportText, tally } from '../report-text.ts';

export async function run({
  args: [paths],
  options,
  settings,
  out,
}: Invocation<[string[]], { prune?: boolean }>): Promise<number> {
  const sources = await readSources(paths);
  try {
    const report = await asUser(settings, ({ store, org }) => applyDefinitions(store, org, sources, options));
    out.result(report, reportText(report, `Applied: ${tally(report.changes)}.`));
    return 0;
  } catch (error) {
    if (!(error instanceof DefinitionsError && out.json)) throw error;
    out.result({ error: error.problem, errors: error.errors });
    return 1;
  }
}
