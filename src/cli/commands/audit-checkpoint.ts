import { withReins } from '../../app/reins.ts';
import { listCheckpoints, makeCheckpoint } from '../../store/audit-checkpoints.ts';
import type { Invocation } from '../command.ts';

export function run({ options, settings, out }: Invocation<[], { all?: boolean }>): Promise<number> {
  return withReins(settings, async ({ store, secrets }) => {
    const latest = await makeCheckpoint(store, secrets);
    const all = options.all ? (await listCheckpoints(store)).reverse() : undefined;
    out.result(all ?? latest, (all ?? [latest]).map((checkpoint) => JSON.stringify(checkpoint)).join('\n'));
    if (!out.json) out.note('Keep it away from this machine, and check with "reins audit verify --checkpoint FILE".');
    return 0;
  });
}
