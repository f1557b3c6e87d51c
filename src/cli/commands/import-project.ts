import { applyImported } from '../../app/agentforce/import/apply.ts';
import { convertProject } from '../../app/agentforce/import/convert.ts';
import { prepareWrite } from '../../app/agentforce/write-folder.ts';
import { asUser } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { counted, remarksText } from '../remarks-text.ts';
import { reportText, tally } from '../report-text.ts';
import { lines } from '../text.ts';

export interface ProjectOptions {
  out?: string;
  apply?: boolean;
  check?: boolean | undefined;
  force?: boolean | undefined;
}

/** `reins import --project`. */
export async function importProject(
  project: string,
  { options, settings, out }: Invocation<[], ProjectOptions>,
): Promise<number> {
  const { out: folder = 'imported', apply, check, force } = options;
  if (apply && check) throw invalidUsage('--check saves nothing, so it does not go with --apply.', 'Give one of them.');
  const { definitions, tests, ...found } = await convertProject(project);
  const write = check ? undefined : await prepareWrite(folder, [...definitions, ...tests], force);
  const applied = apply
    ? await asUser(settings, ({ store, org }) => applyImported(store, org, definitions, force))
    : undefined;
  const written = (await write?.()) ?? [];

  const all = `${counted(found.tools.length, 'tool')}, ${counted(found.agents.length, 'agent')} and ${counted(found.cases, 'test case')}`;
  const text = lines([
    ...remarksText(found.remarks),
    check ? `Nothing was written; importing would give ${all}.` : `Wrote ${all} to ${folder}.`,
    'Flow and Apex tools wait for approval until you declare them "category: read". Only admins may use the agents.',
    ...(applied ? [reportText(applied, `Applied: ${tally(applied.changes)}.`)] : []),
    ...(applied || check ? [] : [`Read them, then run: reins apply ${folder}`]),
  ]);
  out.result({ ...found, written, applied }, text);
  return 0;
}
