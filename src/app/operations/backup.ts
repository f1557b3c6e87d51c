import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { ReinsError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { copyTables, tableShapes } from '../../store/copy.ts';
import type { Db } from '../../store/database.ts';
import { migrateWithin } from '../../store/migrate.ts';
import { openSqlite } from '../../store/sqlite.ts';
import type { Store } from '../../store/store.ts';

export interface Backup {
  path: string;
  bytes: number;
  entries: number;
  /** Of the last audit entry in it. */
  hash: string;
  /** The encryption keys that its secrets need. They are not in the file. */
  keyIds: string[];
}

/** Writes the database as it stands at one moment into a SQLite file, whichever database is in use. Nothing waits. */
export async function backUp(store: Store, file: string): Promise<Backup> {
  const path = resolve(file);
  const draft = `${path}.${newId()}.partial`;
  await createDraft(path, draft);
  try {
    const contents = await writeCopy(store, draft);
    await rename(draft, path);
    return { path, bytes: (await stat(path)).size, ...contents };
  } finally {
    await rm(draft, { force: true });
  }
}

export async function keysNeeded(db: Db): Promise<string[]> {
  return (await db.selectFrom('secrets').select('key_id').distinct().execute()).map(({ key_id }) => key_id);
}

async function createDraft(path: string, draft: string): Promise<void> {
  if (await stat(path).catch(() => undefined)) {
    throw new ReinsError('input', 'file_exists', `${path} already exists.`, 'Name a new file for the backup.');
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await (await open(draft, 'wx', 0o600)).close();
  } catch (error) {
    const message = `${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`;
    throw new ReinsError('input', 'file_unwritable', message, 'Choose a folder that you can write to.');
  }
}

async function writeCopy({ database }: Store, path: string): Promise<Omit<Backup, 'path' | 'bytes'>> {
  const copy = openSqlite(path, 'delete');
  try {
    return await copy.maintain(async (to) => {
      await migrateWithin(to, copy);
      const tables = await tableShapes(to);
      await database.snapshot((from) => copyTables(from, to, copy.engine, tables));
      const { seq, hash } = await to.selectFrom('head').selectAll().executeTakeFirstOrThrow();
      return { entries: seq, hash, keyIds: await keysNeeded(to) };
    });
  } finally {
    await copy.close();
  }
}
