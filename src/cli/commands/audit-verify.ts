import { withReins } from '../../app/reins.ts';
import { listCheckpoints } from '../../store/audit-checkpoints.ts';
import { verifyAudit } from '../../store/audit-verify.ts';
import { readCheckpoints } from '../checkpoint-file.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { styled } from '../text.ts';

interface Options {
  checkpoint?: string;
  publicKey?: string;
}

export async function run({ options, settings, out }: Invocation<[], Options>): Promise<number> {
  const { checkpoint: file, publicKey } = options;
  if (publicKey !== undefined && file === undefined) {
    throw invalidUsage('--public-key is for checking a checkpoint.', 'Add --checkpoint FILE.');
  }
  const kept = file === undefined ? undefined : await readCheckpoints(file);
  return withReins(settings, async ({ store }) => {
    const verdict = await verifyAudit(store, { checkpoints: kept ?? (await listCheckpoints(store)), publicKey });
    const place = store.database.url ? store.database.name : settings.home;
    if (verdict.intact) {
      const head = verdict.entries > 0 ? ` The last one's hash is ${verdict.hash}` : '';
      const keys = [...new Set(kept?.map((each) => publicKey ?? each.publicKey))].join(', ');
      const signed = kept ? `\nIt agrees with ${file}, signed by the key ${keys}` : '';
      out.result(verdict, [
        styled(['bold', 'green'], 'Intact'),
        `: ${verdict.entries} entries in ${place}.${head}${signed}`,
      ]);
      return 0;
    }
    out.result(verdict, [
      styled(['bold', 'red'], `Broken at entry ${verdict.brokenAt}`),
      `. ${verdict.reason}\nKeep a copy of ${place} as it is, and compare it with a backup.`,
    ]);
    return 1;
  });
}
