import { HOUR, MINUTE } from '../../core/clock.ts';
import { sha256 } from '../../core/json.ts';
import type { Store } from '../../store/store.ts';
import type { BrowserSessionRow } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import { newSecret } from './secret.ts';

export const LIFETIME_MS = { session: 12 * HOUR, ticket: 15 * MINUTE };

/** Gives the secret for the browser's cookie. The caller vouches for `userId`. */
export function openSession(store: Store, userId: string): Promise<string> {
  return store.commit((tx) => issue(tx, 'session', userId));
}

/** Gives a secret that opens one session, for a person who is already known at the command line. */
export function issueTicket(store: Store, userId: string): Promise<string> {
  return store.commit((tx) => issue(tx, 'ticket', userId));
}

/** Gives a session's secret, unless the ticket is unknown, used or too old. */
export function redeemTicket(store: Store, ticket: string): Promise<string | undefined> {
  return store.commit(async (tx) => {
    const userId = await remove(tx, 'ticket', ticket);
    return userId && issue(tx, 'session', userId);
  });
}

export async function findSession(store: Store, hash: string): Promise<{ userId: string } | undefined> {
  return store.db
    .selectFrom('browser_sessions')
    .select('user_id as userId')
    .where((row) => row.and({ hash, kind: 'session' }))
    .where('expires_at', '>', store.clock())
    .executeTakeFirst();
}

export function endSession(store: Store, secret: string): Promise<void> {
  return store.commit(async (tx) => {
    const userId = await remove(tx, 'session', secret);
    if (userId) tx.audit({ type: 'session.ended', userId, payload: {} });
  });
}

export function endAllSessions(store: Store, userId: string): Promise<void> {
  return store.commit(async (tx) => {
    await tx.db.deleteFrom('browser_sessions').where('user_id', '=', userId).execute();
    tx.audit({ type: 'session.ended', userId, payload: { everywhere: true } });
  });
}

async function issue(tx: Transaction, kind: BrowserSessionRow['kind'], userId: string): Promise<string> {
  const secret = newSecret(`reins_${kind}_`);
  await tx.db.deleteFrom('browser_sessions').where('expires_at', '<=', tx.now).execute();
  tx.append('browser_sessions', {
    hash: sha256(secret),
    kind,
    user_id: userId,
    expires_at: tx.now + LIFETIME_MS[kind],
  });
  if (kind === 'session') tx.audit({ type: 'session.opened', userId, payload: {} });
  return secret;
}

/** Gives the user whose it was. */
async function remove(tx: Transaction, kind: BrowserSessionRow['kind'], secret: string): Promise<string | undefined> {
  const removed = await tx.db
    .deleteFrom('browser_sessions')
    .where((row) => row.and({ hash: sha256(secret), kind }))
    .where('expires_at', '>', tx.now)
    .returning('user_id')
    .executeTakeFirst();
  return removed?.user_id;
}
