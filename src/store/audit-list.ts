import type { Json } from '../core/json.ts';
import type { Store } from './store.ts';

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

export interface AuditQuery {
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
  /** The last `seq` of the previous page. */
  before?: number | undefined;
  limit: number;
  /** Payloads hold customer data. They come only for this user's own entries, or for all with View All Data. */
  reader?: { id: string; viewAllData: boolean } | undefined;
}

/** Newest first. */
export async function listAudit({ db }: Store, filter: AuditQuery): Promise<AuditEntry[]> {
  const { callId, userId, agent, tool, type, recordId, from, to, before, limit, reader } = filter;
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
  if (before !== undefined) query = query.where('audit.seq', '<', before);
  const rows = await query.orderBy('audit.seq', 'desc').limit(limit).execute();
  return rows.map(({ payload, ...entry }) => ({
    ...entry,
    at: new Date(entry.at).toISOString(),
    ...(payload && (reader?.viewAllData || reader?.id === entry.userId) ? { payload: JSON.parse(payload) } : {}),
  }));
}
