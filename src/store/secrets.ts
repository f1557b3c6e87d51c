import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { ReinsError } from '../core/errors.ts';
import type { Db } from './database.ts';
import { type KeySource, readKeys, sealingKey } from './encryption-keys.ts';
import type { Store } from './store.ts';
import type { SecretRow } from './tables.ts';
import type { Transaction } from './transaction.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Named secrets, encrypted at rest. Every sealed value in Reins is a row of the one table `secrets`, beside the id of
 * its key. Names are not secret, and start with their kind, as in `grant/USER`. A value opens only under its own name.
 */
export class Secrets {
  readonly #store: Store;
  readonly #keys: KeySource;

  constructor(store: Store, keys: KeySource) {
    this.#store = store;
    this.#keys = keys;
  }

  /** Inside a commit, pass `tx.db`. */
  async get(name: string, db: Db = this.#store.db): Promise<string | undefined> {
    const row = await db.selectFrom('secrets').selectAll().where('name', '=', name).executeTakeFirst();
    return row && this.#open(row);
  }

  /** With `tx` it is part of that commit, which is how to audit it. Without, it commits by itself. */
  async put(name: string, value: string, tx?: Transaction): Promise<void> {
    if (!tx) return this.#store.commit((own) => this.put(name, value, own));
    await this.#assertSharedKey(tx.db);
    const row = { ...this.#seal(name, value), updated_at: tx.now };
    await tx.db
      .insertInto('secrets')
      .values({ name, ...row })
      .onConflict((conflict) => conflict.column('name').doUpdateSet(row))
      .execute();
  }

  async delete(name: string, tx?: Transaction): Promise<void> {
    if (!tx) return this.#store.commit((own) => this.delete(name, own));
    await tx.db.deleteFrom('secrets').where('name', '=', name).execute();
  }

  async names(prefix = ''): Promise<string[]> {
    const rows = await this.#store.db.selectFrom('secrets').select('name').orderBy('name').execute();
    return rows.map(({ name }) => name).filter((name) => name.startsWith(prefix));
  }

  /** A node that made a key of its own would seal what the others cannot open. */
  async #assertSharedKey(db: Db): Promise<void> {
    if (this.#store.database.engine === 'sqlite' || readKeys(this.#keys).length > 0) return;
    if (!(await db.selectFrom('secrets').select('name').limit(1).executeTakeFirst())) return;
    throw new ReinsError(
      'reins',
      'encryption_key_missing',
      'This database already holds secrets, and this machine has no encryption key.',
      "Set the same REINS_ENCRYPTION_KEY on every machine. If it was never set, it is in the first one's encryption.key.",
    );
  }

  #seal(name: string, value: string): Pick<SecretRow, 'key_id' | 'sealed'> {
    const key = sealingKey(this.#keys);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key.bytes, nonce).setAAD(Buffer.from(name));
    const sealed = Buffer.concat([nonce, cipher.update(value, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return { key_id: key.id, sealed: sealed.toString('base64') };
  }

  #open({ name, key_id, sealed }: SecretRow): string {
    const key = readKeys(this.#keys).find(({ id }) => id === key_id);
    if (!key) {
      throw new ReinsError(
        'reins',
        'encryption_key_missing',
        `The secret "${name}" was encrypted with the key ${key_id}, which this machine does not have.`,
        "Restore the home's encryption.key, or set the same REINS_ENCRYPTION_KEY on every machine. If the key is lost, sign in or enter the secret again.",
      );
    }
    try {
      const bytes = Buffer.from(sealed, 'base64');
      const decipher = createDecipheriv(CIPHER, key.bytes, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      const message = `The secret "${name}" was changed in the database, and no longer opens.`;
      throw new ReinsError('reins', 'secret_damaged', message, 'Sign in or enter the secret again.');
    }
  }
}
