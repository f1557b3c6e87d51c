import { ReinsError } from '../../core/errors.ts';
import { addKey, type KeySource, sealingKey } from '../../store/encryption-keys.ts';
import type { Reins } from '../reins.ts';

export interface Rotation {
  keyId: string;
  /** Whether the key was made now, in the home's key file. */
  created: boolean;
  resealed: number;
  /** The secrets that no key at hand opens. They are left as they were. */
  unreadable: string[];
}

/**
 * Encrypts every secret with the first key. It makes that key only where every process reads the same key file:
 * otherwise the other machines could not open what it seals.
 */
export async function rotateKey({ store, secrets }: Reins, keys: KeySource, by: string): Promise<Rotation> {
  const created = store.database.engine === 'sqlite' && !keys.encryptionKey;
  if (created) addKey(keys.home);
  const keyId = sealingKey(keys).id;
  const rotation: Rotation = { keyId, created, resealed: 0, unreadable: [] };
  for (const { name } of await store.db.selectFrom('secrets').select('name').where('key_id', '!=', keyId).execute()) {
    try {
      // Read and written in one commit, so that a token that is refreshed meanwhile is not put back.
      await store.commit(async (tx) => {
        const value = await secrets.get(name, tx.db);
        if (value !== undefined) await secrets.put(name, value, tx);
      });
      rotation.resealed++;
    } catch (error) {
      const code = error instanceof ReinsError ? error.problem.code : '';
      if (code !== 'encryption_key_missing' && code !== 'secret_damaged') throw error;
      rotation.unreadable.push(name);
    }
  }
  await store.commit((tx) => tx.audit({ type: 'encryption_key.rotated', userId: by, payload: rotation }));
  return rotation;
}
