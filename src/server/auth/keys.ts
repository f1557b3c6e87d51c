import { DAY } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { sha256 } from '../../core/json.ts';
import type { Gate } from '../../gate/gate.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import type { ApiKeyRow } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import { newSecret } from './secret.ts';

/** No scope lets a key make keys: that takes a person, in a browser or at the command line. */
export const SCOPES = ['call', 'chat', 'approve', 'audit', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** What a model may hold. These combine with no other scope, so that an agent cannot approve or widen its own work. */
const AGENT_SCOPES: Scope[] = ['call', 'chat'];

export const KEY_PREFIX = 'reins_key_';
export const KEY_DAYS = { usual: 90, most: 365 };
const MAX_NAME_LENGTH = 100;
const MAX_LIVE_KEYS = 100;
const MOST_LISTED = 1000;

export interface ApiKey {
  id: string;
  userId: string;
  name: string;
  scopes: Scope[];
  /** The one agent that it may use. */
  agent?: string | undefined;
  status: 'active' | 'expired' | 'revoked';
  createdAt: string;
  expiresAt: string;
}

export interface KeyRequest {
  name: string;
  scopes?: Scope[] | undefined;
  agent?: string | undefined;
  days?: number | undefined;
}

type Holder = Pick<OrgUser, 'id' | 'admin'>;

/** The secret is in the result and nowhere else. */
export async function createKey(
  { store, gate }: { store: Store; gate: Gate },
  user: Holder,
  { name, scopes = ['call'], agent, days = KEY_DAYS.usual }: KeyRequest,
): Promise<ApiKey & { secret: string }> {
  checkRequest(user, name, scopes, agent);
  if (agent !== undefined) await gate.offer({ userId: user.id, agent, channel: 'api' });
  const secret = newSecret(KEY_PREFIX);
  return store.commit(async (tx) => {
    if ((await liveKeysOf(tx, user.id)).length >= MAX_LIVE_KEYS) {
      throw invalid(`You already have ${MAX_LIVE_KEYS} active keys.`, 'Revoke one that you no longer use.');
    }
    const row = {
      id: `key_${newId(tx.now)}`,
      hash: sha256(secret),
      user_id: user.id,
      name: name.trim(),
      scopes: SCOPES.filter((scope) => scopes.includes(scope)).join(' '),
      agent: agent ?? null,
      created_at: tx.now,
      expires_at: tx.now + days * DAY,
      revoked_at: null,
    };
    await tx.db.insertInto('api_keys').values(row).execute();
    const key = toKey(row, tx.now);
    tx.audit({ type: 'key.created', userId: user.id, agent, payload: key });
    return { ...key, secret };
  });
}

/** Newest first. An admin may list everyone's. */
export async function listKeys(store: Store, user: Holder, everyone = false): Promise<ApiKey[]> {
  if (everyone && !user.admin) {
    throw new ReinsError('policy', 'admin_only', "Only admins list other people's keys.", 'List your own.');
  }
  let query = store.db.selectFrom('api_keys').selectAll();
  if (everyone) query = query.where('revoked_at', 'is', null).where('expires_at', '>', store.clock());
  else query = query.where('user_id', '=', user.id).limit(MOST_LISTED);
  return (await query.orderBy('id', 'desc').execute()).map((row) => toKey(row, store.clock()));
}

/** For its holder, or an admin. */
export function revokeKey(store: Store, user: Holder, id: string): Promise<ApiKey> {
  return store.commit(async (tx) => {
    const row = await tx.db.selectFrom('api_keys').selectAll().where('id', '=', id).executeTakeFirst();
    if (!row || (row.user_id !== user.id && !user.admin)) {
      // What was given may be the secret itself, so it is not repeated.
      throw new ReinsError('input', 'key_not_found', 'You have no key with that id.', 'Take the id from the list.');
    }
    if (row.revoked_at === null) await revoke(tx, id, user.id);
    return { ...toKey(row, tx.now), status: 'revoked' };
  });
}

export function revokeAllKeys(store: Store, userId: string): Promise<void> {
  return store.commit(async (tx) => {
    for (const { id } of await liveKeysOf(tx, userId)) await revoke(tx, id, userId);
  });
}

export async function findKey(store: Store, hash: string): Promise<ApiKey | undefined> {
  const row = await store.db.selectFrom('api_keys').selectAll().where('hash', '=', hash).executeTakeFirst();
  return row && toKey(row, store.clock());
}

/** The key behind an OAuth access token that has not expired. */
export async function findKeyOfToken(store: Store, hash: string): Promise<ApiKey | undefined> {
  const row = await store.db
    .selectFrom('oauth_records as token')
    .innerJoin('api_keys', 'api_keys.id', 'token.key_id')
    .selectAll('api_keys')
    .where('token.hash', '=', hash)
    .where('token.kind', '=', 'AccessToken')
    .where('token.expires_at', '>', store.clock())
    .executeTakeFirst();
  return row && toKey(row, store.clock());
}

export async function isLiveKey(store: Store, id: string): Promise<boolean> {
  const row = await store.db.selectFrom('api_keys').selectAll().where('id', '=', id).executeTakeFirst();
  return row !== undefined && toKey(row, store.clock()).status === 'active';
}

function checkRequest(user: Holder, name: string, scopes: Scope[], agent: string | undefined): void {
  if (name.trim() === '' || name.length > MAX_NAME_LENGTH) {
    throw invalid(`A key's name has 1 to ${MAX_NAME_LENGTH} characters.`, 'Name it after where it will be used.');
  }
  const forAgents = scopes.filter((scope) => AGENT_SCOPES.includes(scope));
  if (forAgents.length > 0 && forAgents.length < scopes.length) {
    throw invalid('A key that calls tools or chats can have no other scope.', 'Make a second key for the rest.');
  }
  if (agent !== undefined && forAgents.length === 0) {
    throw invalid('Only a key that calls tools or chats can be bound to an agent.', 'Leave the agent out.');
  }
  if (scopes.includes('admin') && !user.admin) {
    throw new ReinsError('policy', 'admin_only', 'Only admins make keys with the scope admin.', 'Leave it out.');
  }
}

function liveKeysOf(tx: Transaction, userId: string): Promise<{ id: string }[]> {
  const own = tx.db.selectFrom('api_keys').select('id').where('user_id', '=', userId);
  return own.where('revoked_at', 'is', null).where('expires_at', '>', tx.now).execute();
}

async function revoke(tx: Transaction, id: string, by: string): Promise<void> {
  await tx.db.updateTable('api_keys').set({ revoked_at: tx.now }).where('id', '=', id).execute();
  tx.audit({ type: 'key.revoked', userId: by, payload: { id } });
}

function toKey(row: ApiKeyRow, now: number): ApiKey {
  const unrevoked = row.expires_at > now ? 'active' : 'expired';
  return {
    id: row.id,
    userId: row.user_id,
    name: row.name,
    scopes: row.scopes.split(' ') as Scope[],
    agent: row.agent ?? undefined,
    status: row.revoked_at === null ? unrevoked : 'revoked',
    createdAt: new Date(row.created_at).toISOString(),
    expiresAt: new Date(row.expires_at).toISOString(),
  };
}

function invalid(message: string, next: string): ReinsError {
  return new ReinsError('input', 'invalid_key_request', message, next);
}
