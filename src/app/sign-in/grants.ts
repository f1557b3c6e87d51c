import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { OAUTH_TIMEOUT_MS } from '../../salesforce/oauth.ts';
import { CLI_TIMEOUT_MS, type CliLogin } from '../../salesforce/sf-cli.ts';
import type { Db } from '../../store/database.ts';
import type { Secrets } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { Transaction } from '../../store/transaction.ts';

/** One user's stored sign-in. */
export interface Grant {
  instanceUrl: string;
  accessToken: string;
  source:
    | { type: 'oauth'; loginUrl: string; clientId: string; refreshToken?: string | undefined }
    | { type: 'sf-cli'; login: CliLogin };
}

/** Gets the next access token. It gives nothing when Salesforce has ended the grant for good. */
export type Refresh = (grant: Grant) => Promise<Grant | undefined>;

/** A lease outlasts the longest refresh, so only a process that died loses one. */
const LEASE_MS = { oauth: OAUTH_TIMEOUT_MS + 10 * SECOND, 'sf-cli': CLI_TIMEOUT_MS + 10 * SECOND };
const POLL_MS = 40;
const NO_LEASE = { lease_owner: null, lease_until: null };

/** The stored sign-ins. Tokens are sealed among the secrets; the table `grants` holds the lease on refreshing them. */
export class Grants {
  readonly #store: Store;
  readonly #secrets: Secrets;

  constructor(store: Store, secrets: Secrets) {
    this.#store = store;
    this.#secrets = secrets;
  }

  async read(userId: string, db?: Db): Promise<Grant | undefined> {
    const text = await this.#secrets.get(secretOf(userId), db);
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** Replaces the user's grant. A refresh of the old one that is under way then counts for nothing. */
  async save(tx: Transaction, userId: string, grant: Grant): Promise<void> {
    await this.remove(tx, userId);
    await tx.db
      .insertInto('grants')
      .values({ user_id: userId, created_at: tx.now, ...NO_LEASE })
      .execute();
    await this.#secrets.put(secretOf(userId), JSON.stringify(grant), tx);
  }

  async remove(tx: Transaction, userId: string): Promise<boolean> {
    await this.#secrets.delete(secretOf(userId), tx);
    const { numDeletedRows } = await tx.db.deleteFrom('grants').where('user_id', '=', userId).executeTakeFirst();
    return numDeletedRows > 0;
  }

  /** The grant that follows the `rejected` token. Of all processes, one refreshes, and the others wait for its result. */
  async renew(userId: string, rejected: string, refresh: Refresh): Promise<Grant> {
    const owner = randomUUID();
    for (;;) {
      const { grant, leased } = await this.#store.commit((tx) => this.#lease(tx, userId, rejected, owner));
      if (grant.accessToken !== rejected) return grant;
      if (leased) return this.#refresh(userId, owner, () => refresh(grant));
      while (await isLeased(this.#store.db, userId, this.#store.clock())) await sleep(POLL_MS);
    }
  }

  async #lease(
    tx: Transaction,
    userId: string,
    rejected: string,
    owner: string,
  ): Promise<{ grant: Grant; leased: boolean }> {
    const grant = (await this.read(userId, tx.db)) ?? signInEnded();
    const leased = grant.accessToken === rejected && !(await isLeased(tx.db, userId, tx.now));
    if (leased) {
      const lease = { lease_owner: owner, lease_until: tx.now + LEASE_MS[grant.source.type] };
      await tx.db.updateTable('grants').set(lease).where('user_id', '=', userId).execute();
    }
    return { grant, leased };
  }

  async #refresh(userId: string, owner: string, refresh: () => ReturnType<Refresh>): Promise<Grant> {
    const next = await refresh().catch(async (error: unknown) => {
      await this.#store.commit((tx) => release(tx, userId, owner));
      throw error;
    });
    const stored = await this.#store.commit(async (tx) => {
      if (!(await release(tx, userId, owner))) return this.read(userId, tx.db);
      if (next) await this.#secrets.put(secretOf(userId), JSON.stringify(next), tx);
      else if (await this.remove(tx, userId)) tx.audit({ type: 'sign_in.ended', userId, payload: {} });
      return next;
    });
    return stored ?? signInEnded();
  }
}

function secretOf(userId: string): string {
  return `grant/${userId}`;
}

async function isLeased(db: Db, userId: string, now: number): Promise<boolean> {
  const row = await db.selectFrom('grants').select('lease_until').where('user_id', '=', userId).executeTakeFirst();
  return (row?.lease_until ?? 0) > now;
}

/** False when the lease is no longer this owner's. */
async function release({ db }: Transaction, userId: string, owner: string): Promise<boolean> {
  const mine = db.updateTable('grants').set(NO_LEASE).where('user_id', '=', userId).where('lease_owner', '=', owner);
  return (await mine.executeTakeFirst()).numUpdatedRows > 0;
}

export function signInEnded(): never {
  throw new ReinsError(
    'reins',
    'not_signed_in',
    'This user is not signed in to Salesforce, or their sign-in has ended.',
    'Sign in again: in the browser, or with "reins login".',
  );
}
