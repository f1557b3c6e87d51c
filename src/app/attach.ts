import { open } from 'node:fs/promises';
import { ReinsError } from '../core/errors.ts';
import { type Attachment, saveAttachment } from '../store/attachments.ts';
import type { Store } from '../store/store.ts';

/** Stores a file of this machine as the user's. It is known by `name`, in errors too. */
export async function attachFile(store: Store, userId: string, path: string, name = path): Promise<Attachment> {
  try {
    const file = await open(path);
    return await saveAttachment(store, userId, name, file.createReadStream());
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    const reason = code === 'ENOENT' ? 'there is no such file' : code === 'EISDIR' ? 'it is a folder' : code;
    throw new ReinsError('input', 'file_unreadable', `Cannot read ${name}: ${reason}.`, 'Check the path.');
  }
}
