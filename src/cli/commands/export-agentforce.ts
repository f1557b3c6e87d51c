import { exportAgentforce } from '../../app/agentforce/export/export.ts';
import { withReins } from '../../app/reins.ts';
import { live, readLatest } from '../../definitions/stored.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Invocation } from '../command.ts';
import { counted, remarksText } from '../remarks-text.ts';
import { lines } from '../text.ts';

/** `reins export --agentforce`. */
export async function run({
  args: [folder],
  options: { force },
  settings,
  out,
}: Invocation<[string], { force?: boolean }>): Promise<number> {
  const exported = await withReins(settings, async ({ store, signIn }) => {
    let signedIn: Promise<OrgReader> | undefined;
    const org = (): Promise<OrgReader> => (signedIn ??= signIn().then((user) => user.org));
    const definitions = live(await readLatest(store.db)).map(({ definition }) => definition);
    return exportAgentforce(definitions, folder, { org, force });
  });
  const { functions, topics, remarks } = exported;
  const verdict = `Exported ${counted(functions.length, 'function')} and ${counted(topics.length, 'topic')} to ${folder}.`;
  out.result(exported, lines([...remarksText(remarks), verdict]));
  return 0;
}
