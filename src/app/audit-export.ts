import { auditPages, type ExportedEntry } from '../store/audit-export.ts';
import type { AuditFilter } from '../store/audit-list.ts';
import type { Store } from '../store/store.ts';

export const EXPORT_FORMATS = ['jsonl', 'csv'] as const;

const COLUMNS = ['seq', 'at', 'type', 'userId', 'username', 'agent', 'tool', 'callId', 'payloadHash', 'hash'] as const;

/** The audit as text, in pieces that are made as they are read. */
export async function* exportAudit(
  store: Store,
  format: (typeof EXPORT_FORMATS)[number],
  filter: AuditFilter,
): AsyncGenerator<string> {
  const pages = auditPages(store, filter);
  if (format === 'csv') {
    const { writeCsv } = await import('../files/csv-write.ts');
    yield* writeCsv([...COLUMNS, 'payload'], cellsOf(pages));
    return;
  }
  for await (const entries of pages) yield entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

async function* cellsOf(pages: AsyncIterable<ExportedEntry[]>): AsyncGenerator<string[][]> {
  for await (const entries of pages) {
    yield entries.map((entry) => [
      ...COLUMNS.map((name) => String(entry[name] ?? '')),
      JSON.stringify(entry.payload) ?? '',
    ]);
  }
}
