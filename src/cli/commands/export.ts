import { withReins } from '../../app/reins.ts';
import { exportToFolder } from '../../definitions/files.ts';
import type { Invocation } from '../command.ts';
import { lines } from '../text.ts';

export async function run({
  args: [folder],
  options,
  settings,
  out,
}: Invocation<[string], { force?: boolean }>): Promise<number> {
  const { written, removed } = await withReins(settings, ({ store }) => exportToFolder(store, folder, options));
  const text = lines([
    ...removed.map((path) => `Removed ${path}, which is retired.`),
    `Exported ${written.length} ${written.length === 1 ? 'definition' : 'definitions'} to ${folder}.`,
  ]);
  out.result({ written, removed }, text);
  return 0;
}
