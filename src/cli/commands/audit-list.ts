import { withReins } from '../../app/reins.ts';
import { type AuditEntry, listAudit } from '../../store/audit-list.ts';
import { localTime } from '../card.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { type Text, table } from '../text.ts';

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

function auditTable(entries: AuditEntry[]): Text {
  return table(
    ['No.', 'When', 'What', 'Who', 'Agent', 'Tool', 'Call', ''],
    entries.map(({ seq, at, type, username, userId, agent, tool, callId, payload }) =>
      [String(seq), localTime(at), type, username ?? userId, agent, tool, callId, JSON.stringify(payload)].map(
        (cell) => cell ?? '',
      ),
    ),
  );
}
