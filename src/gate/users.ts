import { ReinsError } from '../core/errors.ts';
import type { OrgUser } from '../salesforce/org.ts';
import type { Db } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import type { Transaction } from '../store/transaction.ts';

const PINNED = { id: 'org.id', environment: 'org.environment' };

/** Pins the org on first use, refuses users of any other, and remembers the user so that `stop` needs no org. */
export async function admitUser(store: Store, user: OrgUser): Promise<void> {
  const { id, username, name } = user;
  const identity = JSON.stringify(user);
  const known = await lastKnownUser(store.db, id);
  if ((await isPinned(store.db, user)) && JSON.stringify(known) === identity) return;
  await store.commit(async (tx) => {
    if (!(await isPinned(tx.db, user))) {
      await pinOrg(tx, user.org);
      tx.audit({ type: 'org.pinned', userId: id, payload: user.org });
    }
    await tx.db
      .insertInto('users')
      .values({ id, username, name, identity })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ username, name, identity }))
      .execute();
  });
}

export async function pinnedOrg(db: Db): Promise<{ id: string; environment: string | undefined } | undefined> {
  const rows = await db.selectFrom('settings').selectAll().where('name', 'in', Object.values(PINNED)).execute();
  const setting = (wanted: string): string | undefined => rows.find(({ name }) => name === wanted)?.value;
  const id = setting(PINNED.id);
  return id === undefined ? undefined : { id, environment: setting(PINNED.environment) };
}

export async function pinOrg({ db }: Transaction, { id, environment }: OrgUser['org']): Promise<void> {
  await db.deleteFrom('settings').where('name', 'in', Object.values(PINNED)).execute();
  const rows = [
    { name: PINNED.id, value: id },
    { name: PINNED.environment, value: environment },
  ];
  await db.insertInto('settings').values(rows).execute();
}

export async function lastKnownUser(db: Db, id: string): Promise<OrgUser | undefined> {
  const row = await db.selectFrom('users').select('identity').where('id', '=', id).executeTakeFirst();
  return row && JSON.parse(row.identity);
}

async function isPinned(db: Db, { org }: OrgUser): Promise<boolean> {
  const pinned = await pinnedOrg(db);
  if (pinned && pinned.id !== org.id) {
    throw new ReinsError(
      'reins',
      'wrong_org',
      `This installation serves the org ${pinned.id}, and you are signed in to ${org.id}.`,
      'Sign in to that org, or give this one a home of its own with --profile. After a sandbox refresh, an admin runs "reins login --repin".',
    );
  }
  return pinned !== undefined;
}

/** Whether a username or an id, of either length, names this user. */
export function namesUser(name: string, user: { id: string; username: string }): boolean {
  return name === user.id || name === user.id.slice(0, 15) || name.toLowerCase() === user.username.toLowerCase();
}
