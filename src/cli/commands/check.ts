import { withReins } from '../../app/reins.ts';
import { checkDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import { countErrors } from '../../definitions/findings.ts';
import type { Invocation } from '../command.ts';
import { reportText, tally } from '../report-text.ts';

const SHAPE_ONLY =
  ' No org is configured, so only their shape was checked. Set REINS_ORG_URL and REINS_ORG_TOKEN to check them in one.';

export async function run({
  args: [paths],
  options,
  settings,
  out,
}: Invocation<[string[]], { prune?: boolean }>): Promise<number> {
  const sources = await readSources(paths);
  const report = await withReins(settings, async ({ store, signIn }) => {
    const org = settings.orgUrl || settings.orgToken ? (await signIn()).org : undefined;
    return checkDefinitions(store, org, sources, options);
  });
  const { errors, changes, checkedInOrg } = report;
  const verdict =
    errors.length > 0
      ? `The definitions have ${countErrors(errors)}.`
      : `The definitions have no errors. Nothing was saved; applying them would give ${tally(changes)}.`;
  out.result(report, reportText(report, verdict + (checkedInOrg ? '' : SHAPE_ONLY)));
  return errors.length > 0 ? 1 : 0;
}
