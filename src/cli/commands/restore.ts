import { restore } from '../../app/operations/restore.ts';
import { withReins } from '../../app/reins.ts';
import { commandLine } from '../../app/settings.ts';
import type { Invocation } from '../command.ts';
import { OPERATOR } from '../stops.ts';
import { lines, styled } from '../text.ts';

export function run({
  args: [file],
  options,
  settings,
  out,
}: Invocation<[string], { replace?: boolean }>): Promise<number> {
  return withReins(settings, async ({ store }) => {
    const restored = await restore(store, settings, { file, replace: options.replace, by: OPERATOR });
    const { entries, unknown, missingKeyIds } = restored;
    const lacksKey = `Its sign-ins and secrets need the key ${missingKeyIds.join(' and ')}. Put encryption.key back in ${settings.home}, or set REINS_ENCRYPTION_KEY. Without it, everyone signs in again.`;
    out.result(
      restored,
      lines([
        [styled(['bold', 'green'], 'Restored'), ` ${entries} audit entries into ${store.database.name}.`],
        styled('bold', 'Reins is stopped.'),
        ...unknown.map((id) => `Call ${id} was open, and is now unknown. Look in Salesforce, then settle it.`),
        ...(missingKeyIds.length > 0 ? [styled('yellow', lacksKey)] : []),
        'Revoke again any key that was revoked after the backup, and set again any stop.',
        `Then run: ${commandLine(settings, 'resume')}`,
      ]),
    );
    return 0;
  });
}
