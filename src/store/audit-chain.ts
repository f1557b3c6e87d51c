import { sha256 } from '../core/json.ts';
import { storable } from './database.ts';
import type { AuditRow } from './tables.ts';

/** Something that happened. Customer data goes in `payload` only, which is stored apart and can be pruned. */
export interface AuditEvent {
  /** Such as `call.approved` or `definition.saved`. */
  type: string;
  /** Who did it. */
  userId?: string | undefined;
  agent?: string | undefined;
  tool?: string | undefined;
  callId?: string | undefined;
  payload: object;
}

export function chainHash(previous: string, entry: Omit<AuditRow, 'hash'>): string {
  const { seq, at, type, user_id, agent, tool, call_id, payload_hash } = entry;
  return sha256(JSON.stringify([1, previous, seq, at, type, user_id, agent, tool, call_id, payload_hash]));
}

/** The entry that follows `head` in the chain, and its payload. */
export function link(
  head: { seq: number; hash: string },
  event: AuditEvent,
  at: number,
): { entry: AuditRow; payload: string } {
  const payload = JSON.stringify(event.payload);
  const entry = {
    seq: head.seq + 1,
    at,
    type: event.type,
    user_id: storable(event.userId ?? null),
    agent: storable(event.agent ?? null),
    tool: storable(event.tool ?? null),
    call_id: storable(event.callId ?? null),
    payload_hash: sha256(payload),
    hash: '',
  };
  entry.hash = chainHash(head.hash, entry);
  return { entry, payload };
}
