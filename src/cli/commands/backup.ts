import { backUp } from '../../app/operations/backup.ts';
import { withReins } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { lines, styled } from '../text.ts';

export function run({ args: [file], settings, out }: Invocation<[string]>): Promise<number> {
  return withReins(settings, async ({ store }) => {
    const backup = await backUp(store, file);
    const { path, entries, keyIds } = backup;
    const key = settings.encryptionKey ? 'REINS_ENCRYPTION_KEY' : `encryption.key from ${settings.home}`;
    out.result(
      backup,
      lines([
        [styled(['bold', 'green'], 'Backed up'), ` ${store.database.name}, with ${entries} audit entries, to ${path}`],
        'It holds customer data.',
        ...(keyIds.length > 0
          ? [`Its sign-ins and secrets open only with ${key}. Keep a copy of that elsewhere.`]
          : []),
      ]),
    );
    return 0;
  });
}
