import { hostname } from 'node:os';
import type { Env } from '../app/settings.ts';
import type { Store } from '../store/store.ts';

// How a command finds the server that shares its home.

/** Where another MCP server sends an admin back after signing in. */
export const SERVER_CALLBACK = '/auth/server-callback';

const SETTING = 'server';

interface Presence {
  url: string;
  host: string;
  pid: number;
}

/** Gives a function that takes the announcement back. */
export async function announceServer(store: Store, url: string): Promise<() => Promise<unknown>> {
  const row = { name: SETTING, value: JSON.stringify({ url, host: hostname(), pid: process.pid } satisfies Presence) };
  await store.commit((tx) =>
    tx.db
      .insertInto('settings')
      .values(row)
      .onConflict((conflict) => conflict.column('name').doUpdateSet(row))
      .execute(),
  );
  return () =>
    store.commit((tx) =>
      tx.db
        .deleteFrom('settings')
        .where((setting) => setting.and(row))
        .execute(),
    );
}

export async function runningServer(store: Store, env: Env): Promise<string | undefined> {
  const row = await store.db.selectFrom('settings').select('value').where('name', '=', SETTING).executeTakeFirst();
  const presence: Presence | undefined = row && JSON.parse(row.value);
  if (presence && (presence.host !== hostname() || isAlive(presence.pid))) return presence.url;
  return env.REINS_PUBLIC_URL?.trim().replace(/\/$/, '') || undefined;
}

function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
