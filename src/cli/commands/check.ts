import type { Widening } from '../../app/impact/widenings.ts';
import { withReins } from '../../app/reins.ts';
import { operatorOf } from '../../app/sign-in/operator.ts';
import { checkDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import { countErrors } from '../../definitions/findings.ts';
import type { Invocation } from '../command.ts';
import { reportText, tally } from '../report-text.ts';
import { lines } from '../text.ts';

const SHAPE_ONLY =
  ' No org is configured, so only their shape was checked. Run "reins login", or set REINS_ORG_URL and REINS_ORG_TOKEN, to check them in one.';

export async function run({
  args: [paths],
  options,
  settings,
  out,
}: Invocation<[string[]], { prune?: boolean; against?: string }>): Promise<number> {
  const sources = await readSources(paths);
  const base = options.against === undefined ? undefined : await readSources([options.against]);
  const report = await withReins(settings, async ({ store, signIn }) => {
    const org = settings.orgUrl || settings.orgToken || (await operatorOf(store)) ? (await signIn()).org : undefined;
    const checked = await checkDefinitions(store, org, sources, options);
    if (!base || checked.errors.length > 0) return { ...checked, widenings: undefined };
    const { findWidenings } = await import('../../app/impact/widenings.ts');
    return {
      ...checked,
      widenings: await findWidenings(store, org, { before: base, after: sources, prune: options.prune }),
    };
  });
  const { errors, changes, checkedInOrg, widenings } = report;
  const verdict =
    errors.length > 0
      ? `The definitions have ${countErrors(errors)}.`
      : `The definitions have no errors. Nothing was saved; applying them would give ${tally(changes)}.`;
  const text = reportText(report, verdict + (checkedInOrg ? '' : SHAPE_ONLY));
  out.result(report, widenings ? lines([text, ...wideningLines(widenings, String(options.against))]) : text);
  return errors.length > 0 || widenings?.length ? 1 : 0;
}

function wideningLines(widenings: Widening[], base: string): string[] {
  if (widenings.length === 0) return [`No agent's worst case is wider than in ${base}.`];
  return [`Wider than in ${base}:`, ...widenings.map(({ agent, message }) => `  agent ${agent}: ${message}`)];
}
