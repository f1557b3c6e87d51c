import { withReins } from '../../app/reins.ts';
import { exportToFolder } from '../../definitions/files.ts';
import type { Invocation } from '../command.ts';
import { lines } from '../text.ts';

export async function run(
  invocation: Invocation<[string], { force?: boolean; agentforce?: boolean }>,
): Promise<number> {
  const { args, options, settings, out } = invocation;
  if (options.agentforce) return (await import('./export-agentforce.ts')).run(invocation);
  const [folder] = args;
  const { written, removed } = await withReins(settings, ({ store }) => exportToFolder(store, folder, options));
  const text = lines([
    ...removed.map((path) => `Removed ${path}, which is retired.`),
    `Exported ${written.length} ${written.length === 1 ? 'definition' : 'definitions'} to ${folder}.`,
  ]);
  out.result({ written, removed }, text);
  return 0;
}
