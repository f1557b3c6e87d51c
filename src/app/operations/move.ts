import { sql } from 'kysely';
import { ReinsError } from '../../core/errors.ts';
import { copyTables, tableShapes } from '../../store/copy.ts';
import { pointHomeAt } from '../../store/location.ts';
import { openStore, type Store } from '../../store/store.ts';
import { assertIntact, assertUnused } from './restore.ts';

export interface Moved {
  database: string;
  rows: number;
  entries: number;
}

/** Every audited commit changes the head, so a process that was left running on the file can send nothing more. */
const FENCE = sql`create trigger moved before update on head
  begin select raise(abort, 'This installation has moved to PostgreSQL. Restart Reins.'); end`;

/** Copies a home's SQLite database into an unused PostgreSQL, and leads the home there. It happens whole or not at all. */
export async function moveToPostgres(home: string, databaseUrl: string): Promise<Moved> {
  const source = await openStore({ home });
  try {
    const { engine, name } = source.database;
    if (engine !== 'sqlite') {
      throw new ReinsError('input', 'already_moved', `This home already uses ${name}.`, 'Use backup and restore.');
    }
    const target = await openStore({ home, databaseUrl });
    return await move(source, target, () => pointHomeAt(home, databaseUrl)).finally(() => target.close());
  } finally {
    await source.close();
  }
}

function move(source: Store, { database }: Store, redirect: () => void): Promise<Moved> {
  return source.database.maintain(async (from) => {
    if ((await from.selectFrom('head').select('seq').executeTakeFirstOrThrow()).seq === 0) {
      const next = 'Set REINS_HOME to the installation that is to move.';
      throw new ReinsError('input', 'nothing_to_move', `${source.database.name} holds nothing.`, next);
    }
    const moved = await database.maintain(async (to) => {
      await assertUnused(to, database, 'Name an empty database.');
      const rows = await copyTables(from, to, database.engine, await tableShapes(from));
      return { database: database.name, rows, entries: await assertIntact({ db: to }, 'The audit trail') };
    });
    await FENCE.execute(from);
    redirect();
    return moved;
  });
}
