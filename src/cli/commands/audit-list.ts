import { withReins } from '../../app/reins.ts';
import { listAudit } from '../../store/audit-list.ts';
import { auditTable } from '../audit-table.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';

interface Options {
  call?: string;
  details?: boolean;
  before?: string;
  limit?: string;
}

export function run({ options, settings, out }: Invocation<[], Options>): Promise<number> {
  const limit = wholeNumber('--limit', options.limit, 1, 1000) ?? 50;
  const before = wholeNumber('--before', options.before, 1, Number.MAX_SAFE_INTEGER);
  return withReins(settings, async ({ store, signIn }) => {
    const reader = options.details ? (await signIn()).user : undefined;
    const entries = await listAudit(store, { callId: options.call, before, limit, reader });
    out.result(entries, entries.length > 0 ? auditTable(entries) : 'No entries.');
    if (entries.length === limit && !out.json) out.note(`For older entries, add --before ${entries.at(-1)?.seq}`);
    return 0;
  });
}
