import type { AuditEntry } from '../store/audit-list.ts';
import { localTime } from './card.ts';
import { type Text, table } from './text.ts';

export function auditTable(entries: AuditEntry[]): Text {
  return table(
    ['No.', 'When', 'What', 'Who', 'Agent', 'Tool', 'Call', ''],
    entries.map(({ seq, at, type, username, userId, agent, tool, callId, payload }) =>
      [String(seq), localTime(at), type, username ?? userId, agent, tool, callId, JSON.stringify(payload)].map(
        (cell) => cell ?? '',
      ),
    ),
  );
}
