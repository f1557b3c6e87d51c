import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { DAY, SECOND } from '../../core/clock.ts';
import { sha256 } from '../../core/json.ts';
import type { Store } from '../../store/store.ts';
import type { Transaction } from '../../store/transaction.ts';
import { KEY_DAYS, revokeKey } from '../auth/keys.ts';

/** A registration lasts a week unless someone lets its client in, and then outlasts that person's key. */
const CLIENT_MS = { unused: 7 * DAY, used: 2 * KEY_DAYS.most * DAY };
/** Of registrations and sign-ins that nobody has agreed to, the oldest make way past this many. */
const MAX_UNCLAIMED = 5000;

/**
 * Keeps one kind of oidc-provider's state in the database. An id may be a token, so only its hash is stored. A grant's
 * id is the id of the key that stands for it.
 */
export class Records implements Adapter {
  readonly #store: Store;
  readonly #kind: string;

  constructor(store: Store, kind: string) {
    this.#store = store;
    this.#kind = kind;
  }

  async upsert(id: string, { jti: _secret, ...payload }: AdapterPayload, seconds?: number): Promise<void> {
    const kind = this.#kind;
    // Who is signed in is for Reins's own session to say, on each request.
    if (kind === 'Session') return;
    await this.#store.commit(async (tx) => {
      const row = {
        kind,
        key_id: kind === 'Grant' ? id : (payload.grantId ?? null),
        payload: JSON.stringify(payload),
        expires_at: tx.now + (seconds === undefined ? CLIENT_MS.unused : seconds * SECOND),
      };
      await tx.db.deleteFrom('oauth_records').where('expires_at', '<=', tx.now).execute();
      await tx.db
        .insertInto('oauth_records')
        .values({ ...row, hash: sha256(id), consumed_at: null })
        .onConflict((conflict) => conflict.column('hash').doUpdateSet(row))
        .execute();
      if (row.key_id === null) await this.#dropOldestUnclaimed(tx);
    });
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    const row = await this.#store.db
      .selectFrom('oauth_records')
      .select(['payload', 'consumed_at'])
      .where((record) => record.and(this.#identity(id)))
      .where('expires_at', '>', this.#store.clock())
      .executeTakeFirst();
    return row && { ...JSON.parse(row.payload), jti: id, consumed: row.consumed_at ?? undefined };
  }

  /** Of two nodes that are given the same code or refresh token at once, one wins. */
  async consume(id: string): Promise<void> {
    const { numUpdatedRows } = await this.#store.commit((tx) =>
      tx.db
        .updateTable('oauth_records')
        .set({ consumed_at: tx.now })
        .where((record) => record.and(this.#identity(id)))
        .where('consumed_at', 'is', null)
        .executeTakeFirst(),
    );
    if (numUpdatedRows === 0n) throw new errors.InvalidGrant('already used');
  }

  async destroy(id: string): Promise<void> {
    if (this.#kind === 'Session') return;
    const userId = this.#kind === 'Grant' && (await this.find(id))?.accountId;
    if (userId) await revokeKey(this.#store, { id: userId, admin: false }, id);
    await this.#delete(this.#identity(id));
  }

  revokeByGrantId(keyId: string): Promise<void> {
    return this.#delete({ kind: this.#kind, key_id: keyId });
  }

  async findByUid(): Promise<undefined> {}

  async findByUserCode(): Promise<undefined> {}

  #identity(id: string): { hash: string; kind: string } {
    return { hash: sha256(id), kind: this.#kind };
  }

  async #delete(match: { kind: string; hash?: string; key_id?: string }): Promise<void> {
    await this.#store.commit((tx) =>
      tx.db
        .deleteFrom('oauth_records')
        .where((record) => record.and(match))
        .execute(),
    );
  }

  async #dropOldestUnclaimed({ db }: Transaction): Promise<void> {
    const oldest = db
      .selectFrom('oauth_records')
      .select('hash')
      .where('key_id', 'is', null)
      .where('kind', '=', this.#kind)
      .orderBy('expires_at', 'desc')
      .limit(MAX_UNCLAIMED)
      .offset(MAX_UNCLAIMED);
    await db.deleteFrom('oauth_records').where('hash', 'in', oldest).execute();
  }
}

export async function keepClient(store: Store, clientId: string, keyId: string): Promise<void> {
  await store.commit((tx) =>
    tx.db
      .updateTable('oauth_records')
      .set({ key_id: keyId, expires_at: tx.now + CLIENT_MS.used })
      .where((record) => record.and({ hash: sha256(clientId), kind: 'Client' }))
      .execute(),
  );
}
