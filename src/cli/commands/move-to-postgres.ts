import { moveToPostgres } from '../../app/operations/move.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { lines, styled } from '../text.ts';

export async function run({ args: [given], settings, out }: Invocation<[string?]>): Promise<number> {
  const url = given ?? settings.databaseUrl;
  if (!url) throw invalidUsage('No database is named.', 'Set REINS_DATABASE_URL to an empty PostgreSQL database.');
  const moved = await moveToPostgres(settings.home, url);
  out.result(
    moved,
    lines([
      [styled(['bold', 'green'], 'Moved'), ` to ${moved.database}. Its ${moved.entries} audit entries verify there.`],
      `Commands in ${settings.home} now use it. Restart any that are running.`,
      'Give every other machine REINS_DATABASE_URL, and the key of this one as REINS_ENCRYPTION_KEY.',
    ]),
  );
  return 0;
}
