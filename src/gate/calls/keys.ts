import { sql } from 'kysely';
import { ReinsError } from '../../core/errors.ts';
import { digestOf, type Json } from '../../core/json.ts';
import type { Db } from '../../store/database.ts';
import type { Tables } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { CallRequest } from '../requests.ts';
import { loadCall, type StoredCall } from './stored-call.ts';

const MAX_KEY_LENGTH = 255;

/** A caller's idempotency key, with what it was used to ask. */
export interface CallKey {
  user_id: string;
  key: string;
  request_digest: string;
}

export function keyOf({ key, userId, agent, tool, recordId }: CallRequest, args: Json): CallKey | undefined {
  if (key === undefined) return undefined;
  if (key.length === 0 || key.length > MAX_KEY_LENGTH) {
    throw new ReinsError('input', 'invalid_key', `A key has 1 to ${MAX_KEY_LENGTH} characters.`, 'Use a UUID.');
  }
  return { user_id: userId, key, request_digest: digestOf({ agent, tool, recordId, args }) };
}

/** The call that first used this key. The same key for another request is refused. */
export async function firstCall(db: Db, { user_id, key, request_digest }: CallKey): Promise<StoredCall | undefined> {
  // Each call of a chat passes here twice, and the query builder costs more than the query.
  const query = sql<Tables['call_keys']>`select * from call_keys where user_id = ${user_id} and key = ${key}`;
  const [used] = (await query.execute(db)).rows;
  if (!used) return undefined;
  if (used.request_digest === request_digest) return loadCall(db, used.call_id);
  const message = `This key was already used for another request, the call ${used.call_id}.`;
  throw new ReinsError('input', 'key_conflict', message, 'Use a new key for a new request.');
}

/** Stores a call by `insert`, unless a request with the same key got there first. */
export async function onceForKey(
  tx: Transaction,
  key: CallKey | undefined,
  insert: () => Promise<StoredCall>,
): Promise<StoredCall> {
  if (!key) return insert();
  const first = await firstCall(tx.db, key);
  if (first) return askedAgain(tx, first, 'key');
  const call = await insert();
  await tx.db
    .insertInto('call_keys')
    .values({ ...key, call_id: call.id })
    .execute();
  return call;
}

/** Records a request that was answered with an earlier call. */
export function askedAgain(tx: Transaction, call: StoredCall, by: 'key' | 'intent' | 'check_call'): StoredCall {
  const { userId, agent, tool, id, status } = call;
  tx.audit({ type: 'call.returned', userId, agent, tool, callId: id, payload: { by, status } });
  return call;
}
