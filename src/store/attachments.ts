import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { ReinsError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { Store } from './store.ts';

export const MAX_ATTACHMENT_BYTES = 200 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

export interface Attachment {
  handle: string;
  name: string;
  size: number;
  digest: string;
  /** May be called more than once. */
  chunks(): AsyncIterable<Uint8Array>;
}

/**
 * Stores a file in the database, for its owner alone. It cannot be opened until all of it is there. The same file
 * again gets the same handle, so that a retried command is the same request.
 */
export async function saveAttachment(
  store: Store,
  userId: string,
  name: string,
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Attachment> {
  const id = `file_${newId(store.clock())}`;
  const hash = createHash('sha256');
  let [size, position] = [0, 0];
  try {
    for await (const bytes of inChunks(source)) {
      size += bytes.length;
      if (size > MAX_ATTACHMENT_BYTES) {
        throw new ReinsError('input', 'file_too_large', `${basename(name)} is larger than 200 MB.`, 'Split the file.');
      }
      hash.update(bytes);
      await store.commit((tx) => tx.append('attachment_chunks', { attachment_id: id, position, bytes }));
      position++;
    }
  } catch (error) {
    await store.commit((tx) => tx.db.deleteFrom('attachment_chunks').where('attachment_id', '=', id).execute());
    throw error;
  }
  const file = { id, name: basename(name), size, digest: hash.digest('base64url') };
  const handle = await store.commit(async (tx) => {
    const same = await tx.db
      .selectFrom('attachments')
      .select('id')
      .where((row) => row.and({ user_id: userId, digest: file.digest, name: file.name }))
      .executeTakeFirst();
    if (same) {
      await tx.db.deleteFrom('attachment_chunks').where('attachment_id', '=', id).execute();
      // Pruning goes by this time.
      await tx.db.updateTable('attachments').set({ created_at: tx.now }).where('id', '=', same.id).execute();
    } else tx.append('attachments', { ...file, user_id: userId, created_at: tx.now });
    tx.audit({ type: 'file.attached', userId, payload: { ...file, id: same?.id ?? id } });
    return same?.id ?? id;
  });
  return openAttachment(store, userId, handle);
}

export async function openAttachment(store: Store, userId: string, handle: string): Promise<Attachment> {
  const file = await store.db
    .selectFrom('attachments')
    .select(['name', 'size', 'digest'])
    .where('id', '=', handle)
    .where('user_id', '=', userId)
    .executeTakeFirst();
  if (!file) {
    throw new ReinsError(
      'input',
      'file_not_found',
      `You have no file "${handle}".`,
      'Ask the user to attach the file.',
    );
  }
  return { handle, ...file, chunks: () => readChunks(store, handle) };
}

async function* readChunks(store: Store, id: string): AsyncIterable<Uint8Array> {
  const chunks = store.db.selectFrom('attachment_chunks').select('bytes').where('attachment_id', '=', id);
  for (let position = 0; ; position++) {
    const chunk = await chunks.where('position', '=', position).executeTakeFirst();
    if (!chunk) return;
    yield chunk.bytes;
  }
}

async function* inChunks(source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Buffer> {
  const held: Uint8Array[] = [];
  let size = 0;
  for await (const piece of source) {
    held.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(held.splice(0));
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}
