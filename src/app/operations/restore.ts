import { chmod, copyFile, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ReinsError } from '../../core/errors.ts';
import { doubtOpenCalls } from '../../gate/sending/restored.ts';
import { verifyAudit } from '../../store/audit-verify.ts';
import { copyTables, tableShapes } from '../../store/copy.ts';
import { type Database, DatabaseUnavailable, type Db } from '../../store/database.ts';
import { type KeySource, readKeys } from '../../store/encryption-keys.ts';
import { migrate } from '../../store/migrate.ts';
import { openSqlite } from '../../store/sqlite.ts';
import { Store } from '../../store/store.ts';
import { keysNeeded } from './backup.ts';

export interface Restored {
  entries: number;
  /** The calls that were open in the backup. */
  unknown: string[];
  /** Keys that the backup's secrets need, and that this machine does not have. */
  missingKeyIds: string[];
}

export interface RestoreRequest {
  file: string;
  /** Allows it to overwrite an installation that is in use. */
  replace?: boolean | undefined;
  by: string;
}

/**
 * The backup is checked, brought up to date and stopped in a working copy. That then takes the place of what `target`
 * holds in one transaction, so no process ever sees the old approvals without the stop.
 */
export async function restore(target: Store, keys: KeySource, request: RestoreRequest): Promise<Restored> {
  await mkdir(keys.home, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(keys.home, 'restoring-'));
  let copy: Database | undefined;
  try {
    copy = await openCopy(request.file, join(folder, 'backup.db'));
    const source = new Store(copy, target.clock);
    const entries = await assertIntact(source, `The audit trail in ${request.file}`);
    const unknown = await stopAndDoubt(source, request.by, await target.epoch());
    const tables = await tableShapes(source.db);
    await target.database.maintain(async (to) => {
      if (!request.replace) await assertUnused(to, target.database, 'Back it up, then add --replace to overwrite it.');
      await copyTables(source.db, to, target.database.engine, tables);
    });
    const held = readKeys(keys).map(({ id }) => id);
    return { entries, unknown, missingKeyIds: (await keysNeeded(source.db)).filter((id) => !held.includes(id)) };
  } finally {
    await copy?.close();
    await rm(folder, { recursive: true });
  }
}

/** Gives the number of entries. */
export async function assertIntact(store: Pick<Store, 'db'>, subject: string): Promise<number> {
  const verdict = await verifyAudit(store);
  if (verdict.intact) return verdict.entries;
  const message = `${subject} is broken at entry ${verdict.brokenAt}. ${verdict.reason} Nothing was changed.`;
  throw new ReinsError('reins', 'audit_broken', message, 'Keep it as evidence, and use an earlier backup.');
}

export async function assertUnused(db: Db, { name }: Database, next: string): Promise<void> {
  const { seq } = await db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  if (seq === 0) return;
  throw new ReinsError(
    'input',
    'database_in_use',
    `${name} already holds an installation, of ${seq} audit entries.`,
    next,
  );
}

async function openCopy(file: string, path: string): Promise<Database> {
  if ((await stat(`${file}-wal`).catch(() => undefined))?.size) {
    const message = `${file} is a live database, and its latest changes are in ${file}-wal.`;
    throw new ReinsError('input', 'invalid_backup', message, 'Make a backup of it with "reins backup".');
  }
  await copyFile(file, path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new ReinsError('input', 'file_unreadable', `${file} cannot be copied (${code}).`, 'Check the path.');
  });
  await chmod(path, 0o600);
  let copy: Database | undefined;
  try {
    copy = openSqlite(path);
    if (!(await copy.hasTable(copy.reader, 'head'))) throw new Error('It has no audit head.');
    await migrate(copy);
    return copy;
  } catch (error) {
    await copy?.close();
    if (error instanceof ReinsError && !(error instanceof DatabaseUnavailable)) throw error;
    const next = 'Name a file that "reins backup" made.';
    throw new ReinsError('input', 'invalid_backup', `${file} is not a whole backup of Reins.`, next);
  }
}

async function stopAndDoubt(store: Store, by: string, epochReplaced: number): Promise<string[]> {
  const unknown = await store.commit(async (tx) => {
    const reason = 'It was restored from a backup.';
    await tx.db.deleteFrom('stops').where('scope', '=', 'all').execute();
    tx.append('stops', { scope: 'all', target: '', stopped_by: by, reason, stopped_at: tx.now });
    // Someone may have signed out since.
    await tx.db.deleteFrom('browser_sessions').execute();
    tx.audit({ type: 'backup.restored', userId: by, payload: {} });
    tx.audit({ type: 'stop.set', userId: by, payload: { scope: 'all', target: '', reason } });
    return doubtOpenCalls(tx, by);
  });
  // A process that is still running must not take the restored epoch for the one that it knows.
  const epoch = Math.max(epochReplaced, await store.epoch()) + 1;
  await store.database.maintain((db) => db.updateTable('head').set({ epoch }).execute());
  return unknown;
}
