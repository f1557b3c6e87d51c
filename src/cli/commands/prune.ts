import { prune } from '../../app/operations/prune.ts';
import { withReins } from '../../app/reins.ts';
import { DAY } from '../../core/clock.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage, wholeNumber } from '../options.ts';
import { OPERATOR } from '../stops.ts';
import { lines } from '../text.ts';

interface Options {
  olderThan?: string;
  calls?: boolean;
  audit?: boolean;
  dryRun?: boolean;
}

export function run({ options, settings, out }: Invocation<[], Options>): Promise<number> {
  const { olderThan, calls, audit, dryRun } = options;
  const days = wholeNumber('--older-than', olderThan?.replace(/(?<=\d)d$/, ''), 0, 10_000);
  if (days === undefined) throw invalidUsage('No age is given.', 'Give one in days, as in --older-than 90.');
  return withReins(settings, async ({ store }) => {
    const pruned = await prune(store, { olderThanMs: days * DAY, calls, audit, dryRun, by: OPERATOR });
    out.result(
      pruned,
      lines([
        `${dryRun ? 'Would remove' : 'Removed'}, of what is older than ${days} days:`,
        `  conversations: ${pruned.conversations}`,
        `  files: ${pruned.files}`,
        `  rows kept for cursors: ${pruned.cursors}`,
        `  unfinished uploads and dry runs: ${pruned.leftovers}`,
        `  content of calls: ${calls ? pruned.calls : 'kept; add --calls'}`,
        `  payloads of audit entries: ${audit ? pruned.auditPayloads : 'kept; add --audit'}`,
      ]),
    );
    return 0;
  });
}
