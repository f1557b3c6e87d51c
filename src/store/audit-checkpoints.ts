import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { ReinsError } from '../core/errors.ts';
import { type Checkpoint, publicKeyOf, signCheckpoint } from './audit-signature.ts';
import { verifyAudit } from './audit-verify.ts';
import type { Secrets } from './secrets.ts';
import type { Store } from './store.ts';

const SIGNING_KEY = 'audit/signing-key';

/**
 * Signs the head of the log, or returns the checkpoint that already covers it. It first checks the entries since the
 * last checkpoint, so that a log which was rewritten in between never gets a signature.
 */
export async function makeCheckpoint(store: Store, secrets: Secrets): Promise<Checkpoint> {
  const key = await signingKey(store, secrets);
  const [last] = await listCheckpoints(store, { limit: 1 });
  const publicKey = publicKeyOf(key);
  const verdict = await verifyAudit(store, last && { checkpoints: [last], publicKey, onlySince: true });
  if (!verdict.intact) {
    const message = `The audit is broken at entry ${verdict.brokenAt}, so it was not signed. ${verdict.reason}`;
    throw new ReinsError(
      'reins',
      'audit_broken',
      message,
      'Keep a copy of the database, and compare it with a backup.',
    );
  }
  if (last?.seq === verdict.entries) return last;
  const at = new Date(store.clock()).toISOString();
  const checkpoint = signCheckpoint({ seq: verdict.entries, hash: verdict.hash, at }, key);
  await store.commit((tx) =>
    tx.db
      .insertInto('audit_checkpoints')
      .values({ seq: checkpoint.seq, body: JSON.stringify(checkpoint) })
      .onConflict((conflict) => conflict.column('seq').doNothing())
      .execute(),
  );
  return checkpoint;
}

/** Newest first. `before` is the last `seq` of the previous page. */
export async function listCheckpoints(
  { db }: Store,
  { before, limit }: { before?: number | undefined; limit?: number } = {},
): Promise<Checkpoint[]> {
  let query = db.selectFrom('audit_checkpoints').select('body').orderBy('seq', 'desc');
  if (before !== undefined) query = query.where('seq', '<', before);
  if (limit !== undefined) query = query.limit(limit);
  return (await query.execute()).map(({ body }) => JSON.parse(body));
}

/** Made on first use, and sealed like every secret, under a key that is not in the database. */
async function signingKey(store: Store, secrets: Secrets): Promise<KeyObject> {
  const pem =
    (await secrets.get(SIGNING_KEY)) ??
    (await store.commit(async (tx) => {
      const theirs = await secrets.get(SIGNING_KEY, tx.db);
      if (theirs) return theirs;
      const { privateKey } = generateKeyPairSync('ed25519');
      const made = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
      await secrets.put(SIGNING_KEY, made, tx);
      tx.audit({ type: 'audit.key_created', payload: { publicKey: publicKeyOf(privateKey) } });
      return made;
    }));
  return createPrivateKey(pem);
}
