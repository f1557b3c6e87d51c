import { withReins } from '../../app/reins.ts';
import { verifyAudit } from '../../store/audit-verify.ts';
import type { Invocation } from '../command.ts';
import { styled } from '../text.ts';

export function run({ settings, out }: Invocation): Promise<number> {
  return withReins(settings, async ({ store }) => {
    const verdict = await verifyAudit(store);
    if (verdict.intact) {
      const head = verdict.entries > 0 ? ` The last one's hash is ${verdict.hash}` : '';
      out.result(verdict, [
        styled(['bold', 'green'], 'Intact'),
        `: ${verdict.entries} entries in ${settings.home}.${head}`,
      ]);
      return 0;
    }
    out.result(verdict, [
      styled(['bold', 'red'], `Broken at entry ${verdict.brokenAt}`),
      `. ${verdict.reason}\nKeep a copy of ${settings.home} as it is, and compare it with a backup.`,
    ]);
    return 1;
  });
}
