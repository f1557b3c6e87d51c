import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { onDisk } from '../../definitions/files.ts';

/** Writes a file, with its folders. It gives false, and changes nothing, when the path is taken. */
export function writeNew(path: string, content: string | Uint8Array): Promise<boolean> {
  return onDisk('write to', path, async () => {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(path, content, { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  });
}
