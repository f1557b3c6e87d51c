import type { SelectQueryBuilder } from 'kysely';
import type { Json } from '../core/json.ts';
import { likelyRanges } from './audit-blocks.ts';
import type { Db } from './database.ts';
import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

export interface AuditEntry {
  seq: number;
  at: string;
  type: string;
  userId: string | null;
  username: string | null;
  agent: string | null;
  tool: string | null;
  callId: string | null;
  payload?: Json;
}

export interface AuditFilter {
  callId?: string | undefined;
  userId?: string | undefined;
  agent?: string | undefined;
  tool?: string | undefined;
  type?: string | undefined;
  /** The entries of calls whose plan touches this record, by its 18-character id. */
  recordId?: string | undefined;
  /** Times, of which `from` is included and `to` is not. */
  from?: number | undefined;
  to?: number | undefined;
  /** Payloads hold customer data. They come only for this user's own entries, or for all with View All Data. */
  reader?: { id: string; viewAllData: boolean } | undefined;
}

export interface AuditQuery extends AuditFilter {
  /** The last `seq` of the previous page. */
  before?: number | undefined;
  limit: number;
}

type EntryRow = Omit<AuditEntry, 'at' | 'payload'> & { at: number; payload?: string | null };

/** Newest first. */
export async function listAudit(
  { db }: Store,
  { before = Number.MAX_SAFE_INTEGER, limit, ...filter }: AuditQuery,
): Promise<AuditEntry[]> {
  const { callId, recordId, userId, agent, tool, type, from, to } = filter;
  const ranges =
    (callId ?? recordId) === undefined
      ? likelyRanges(db, { user_id: userId, agent, tool, type }, { from, to, before })
      : [[0, before] as const];
  const found: EntryRow[] = [];
  for await (const [start, end] of ranges) {
    const within = matchingEntries(db, filter).where('audit.seq', '>=', start).where('audit.seq', '<', end);
    found.push(
      ...(await within
        .orderBy('audit.seq', 'desc')
        .limit(limit - found.length)
        .execute()),
    );
    if (found.length >= limit) break;
  }
  return found.map((row) => toEntry(row, filter));
}

export function matchingEntries(db: Db, filter: AuditFilter): SelectQueryBuilder<Tables, 'audit', EntryRow> {
  const { callId, userId, agent, tool, type, recordId, from, to, reader } = filter;
  let query = db
    .selectFrom('audit')
    .leftJoin('users', 'users.id', 'audit.user_id')
    .leftJoin('audit_payloads', 'audit_payloads.seq', 'audit.seq')
    .select(['audit.seq', 'at', 'type', 'user_id as userId', 'username', 'agent', 'tool', 'call_id as callId'])
    .$if(reader !== undefined, (entries) => entries.select('payload'))
    .where((row) => row.and({ call_id: callId, user_id: userId, agent, tool, type }));
  if (recordId !== undefined) {
    const touching = db.selectFrom('call_records').select('call_id').where('record_id', '=', recordId);
    query = query.where('call_id', 'in', touching);
  }
  if (from !== undefined) query = query.where('at', '>=', from);
  if (to !== undefined) query = query.where('at', '<', to);
  return query as unknown as SelectQueryBuilder<Tables, 'audit', EntryRow>;
}

export function toEntry({ payload, ...entry }: EntryRow, { reader }: AuditFilter): AuditEntry {
  return {
    ...entry,
    at: new Date(entry.at).toISOString(),
    ...(payload && (reader?.viewAllData || reader?.id === entry.userId) ? { payload: JSON.parse(payload) } : {}),
  };
}
