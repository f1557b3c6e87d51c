import { type AuditEntry, type AuditFilter, matchingEntries, toEntry } from './audit-list.ts';
import type { Store } from './store.ts';

const PAGE = 500;

export interface ExportedEntry extends AuditEntry {
  payloadHash: string;
  hash: string;
}

/** Oldest first, a page at a time, up to where the head stood when it began. */
export async function* auditPages({ db }: Store, filter: AuditFilter): AsyncGenerator<ExportedEntry[]> {
  const head = await db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  const entries = matchingEntries(db, filter).select(['payload_hash', 'hash']).where('audit.seq', '<=', head.seq);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows = await pageAfter(after);
    yield rows;
    after = rows.length === PAGE ? rows.at(-1)?.seq : undefined;
  }

  async function pageAfter(seq: number): Promise<ExportedEntry[]> {
    const rows = await entries.where('audit.seq', '>', seq).orderBy('audit.seq').limit(PAGE).execute();
    return rows.map(({ payload_hash: payloadHash, hash, ...row }) => ({ ...toEntry(row, filter), payloadHash, hash }));
  }
}
