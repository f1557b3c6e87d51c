import { lstat, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ReinsError } from '../../core/errors.ts';
import { onDisk } from '../../definitions/files.ts';
import type { Source } from '../../definitions/read-yaml.ts';
import { undefinedIfAbsent } from './project.ts';

/** Refuses unless every file can be written into `folder` with nothing lost. The function that it returns writes them. */
export async function prepareWrite(folder: string, files: Source[], force = false): Promise<() => Promise<string[]>> {
  const differing: string[] = [];
  await onDisk('write to', folder, async () => {
    for (const { path, text } of files) {
      await refuseObstacles(folder, path);
      const present = await readFile(join(folder, path), 'utf8').catch(undefinedIfAbsent);
      if (present !== undefined && present.replaceAll('\r\n', '\n') !== text) differing.push(join(folder, path));
    }
  });
  if (differing.length > 0 && !force) {
    throw new ReinsError(
      'input',
      'would_overwrite',
      `Nothing was written, because these files would be replaced: ${differing.join(', ')}.`,
      'Choose another folder, or add --force to replace them.',
    );
  }
  return () =>
    onDisk('write to', folder, async () => {
      for (const { path, text } of files) {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await writeFile(join(folder, path), text);
      }
      return files.map(({ path }) => join(folder, path));
    });
}

/** A link could lead the write out of the folder, and anything else but a file or a folder would break it off. */
async function refuseObstacles(folder: string, path: string): Promise<void> {
  for (let part = path; part !== '.'; part = dirname(part)) {
    const found = await lstat(join(folder, part)).catch(undefinedIfAbsent);
    if (!found || (part === path ? found.isFile() : found.isDirectory())) continue;
    const message = `Nothing was written, because ${join(folder, part)} is ${found.isSymbolicLink() ? 'a link' : 'in the way'}.`;
    throw new ReinsError('input', 'path_unusable', message, 'Remove it, or choose another folder.');
  }
}
