import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReinsError } from '../core/errors.ts';
import { type Database, DatabaseUnavailable } from './database.ts';
import { openSqlite } from './sqlite.ts';

export interface Location {
  home: string;
  /** The value of `REINS_DATABASE_URL`. */
  databaseUrl?: string | undefined;
}

/** In a home whose data has moved, so that no command goes on with the SQLite file that was left behind. */
const POINTER = 'database-url';

/** PostgreSQL if the settings or the home name one, and otherwise the home's SQLite file. It does not migrate. */
export async function openDatabase({ home, databaseUrl }: Location): Promise<Database> {
  const pointer = join(home, POINTER);
  const url = databaseUrl ?? (existsSync(pointer) ? readFileSync(pointer, 'utf8').trim() : undefined);
  if (url !== undefined) return connect(url, databaseUrl ? 'REINS_DATABASE_URL' : `The file ${pointer}`);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  return openSqlite(join(home, 'reins.db'));
}

export function pointHomeAt(home: string, url: string): void {
  writeFileSync(join(home, POINTER), `${url}\n`, { mode: 0o600, flush: true });
}

async function connect(url: string, origin: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
    const next = 'Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded.';
    throw new ReinsError('input', 'invalid_setting', `${origin} is not a PostgreSQL address.`, next);
  }
  const { openPostgres } = await import('./postgres.ts');
  try {
    return await openPostgres(url);
  } catch (error) {
    if (!(error instanceof DatabaseUnavailable)) throw error;
    const { message, code } = error.cause as NodeJS.ErrnoException;
    const why = `Reins cannot connect to PostgreSQL at ${new URL(url).host}: ${message || code}.`;
    throw new ReinsError('reins', 'database_unavailable', why, `${origin} names it. Check that, and the server.`);
  }
}
