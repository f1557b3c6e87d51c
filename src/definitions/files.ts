import { createReadStream } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text as collect } from 'node:stream/consumers';
import { ReinsError } from '../core/errors.ts';
import { openText } from '../files/text.ts';
import type { Store } from '../store/store.ts';
import { exportDefinitions, toSource } from './export.ts';
import { DefinitionsError } from './findings.ts';
import { MAX_SOURCE_BYTES, oversize, type Source } from './read-yaml.ts';
import { allDefinitions } from './stored.ts';

const MAX_FILES = 10_000;

/** The named files, and the `.yaml` and `.yml` files in the named folders. Hidden files and packages are passed over. */
export async function readSources(paths: readonly string[]): Promise<Source[]> {
  const sources: Source[] = [];
  const named = await Promise.all(paths.map((path) => onDisk('read', path, () => filesAt(path))));
  for (const path of new Set(named.flat()))
    sources.push({ path, text: await onDisk('read', path, () => readText(path)) });
  return sources;
}

/**
 * Writes each live definition to `tools/` or `agents/` in `folder`, and removes the exports of retired ones. A file
 * that the database could not write again, because someone edited it, is replaced only with `force`.
 */
export function exportToFolder(
  store: Store,
  folder: string,
  { force = false } = {},
): Promise<{ written: string[]; removed: string[] }> {
  return onDisk('write to', folder, async () => {
    const inFolder = ({ path, text }: Source): Source => ({ path: join(folder, path), text });
    const wanted = new Map((await exportDefinitions(store)).map(inFolder).map(({ path, text }) => [path, text]));
    const exports = (await allDefinitions(store.db)).map(toSource).map(inFolder);
    const reproducible = new Set(exports.map(({ path, text }) => `${path}\n${text}`));
    await mkdir(folder, { recursive: true });
    const known = new Set(exports.map(({ path }) => path));
    const present = await readSources((await filesAt(folder)).filter((path) => known.has(path)));
    const isExport = ({ path, text }: Source): boolean => reproducible.has(`${path}\n${text.replaceAll('\r\n', '\n')}`);
    const edited = present.filter((file) => wanted.has(file.path) && !isExport(file));
    if (edited.length > 0 && !force) throw wouldOverwrite(edited);

    for (const [path, text] of wanted) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    }
    const removed = present.filter((file) => !wanted.has(file.path) && isExport(file)).map(({ path }) => path);
    for (const path of removed) await rm(path);
    return { written: [...wanted.keys()], removed };
  });
}

function wouldOverwrite(files: Source[]): ReinsError {
  return new ReinsError(
    'input',
    'would_overwrite',
    `Nothing was exported, because edits in these files would be lost: ${files.map(({ path }) => path).join(', ')}.`,
    'Export to another folder, or add --force to replace them.',
  );
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const [folders, files] = [[path], [] as string[]];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (/\.ya?ml$/i.test(entry.name)) files.push(join(folder, entry.name));
    }
    if (files.length + folders.length > MAX_FILES) {
      const message = `${path} holds more than ${MAX_FILES} YAML files and folders.`;
      throw new ReinsError('input', 'too_many_files', message, 'Name the folder that holds only the definitions.');
    }
  }
  return files.sort();
}

async function readText(path: string): Promise<string> {
  // Read with an end, since a pipe such as /dev/stdin has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: MAX_SOURCE_BYTES }));
  if (bytes.length > MAX_SOURCE_BYTES) throw new DefinitionsError([oversize(path)]);
  const pieces = await openText({ name: path, size: bytes.length, chunks: () => Readable.from([bytes]) });
  return collect(pieces());
}

/** Turns a failure of the file system into an error that names the path. */
export async function onDisk<T>(verb: string, path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    const reason = code === 'ENOENT' ? 'there is no such file or folder' : code;
    throw new ReinsError('input', 'path_unusable', `Cannot ${verb} ${path}: ${reason}.`, 'Check the path.');
  }
}
