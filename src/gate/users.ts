import { ReinsError } from '../core/errors.ts';
import type { OrgUser } from '../salesforce/org.ts';
import type { Db } from '../store/database.ts';
import type { Store } from '../store/store.ts';

const PINNED_ORG = 'org.id';

/** Pins the org on first use, refuses users of any other, and remembers the user so that `stop` needs no org. */
export async function admitUser(store: Store, user: OrgUser): Promise<void> {
  const { id, username, name } = user;
  const known = await store.db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst();
  if ((await isPinned(store.db, user)) && known?.username === username && known.name === name) return;
  await store.commit(async (tx) => {
    if (!(await isPinned(tx.db, user))) {
      await tx.db.insertInto('settings').values({ name: PINNED_ORG, value: user.org.id }).execute();
      tx.audit({ type: 'org.pinned', userId: id, payload: user.org });
    }
    await tx.db
      .insertInto('users')
      .values({ id, username, name })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ username, name }))
      .execute();
  });
}

async function isPinned(db: Db, { org }: OrgUser): Promise<boolean> {
  const pinned = await db.selectFrom('settings').select('value').where('name', '=', PINNED_ORG).executeTakeFirst();
  if (pinned && pinned.value !== org.id) {
    throw new ReinsError(
      'reins',
      'wrong_org',
      `This installation serves the org ${pinned.value}, and you are signed in to ${org.id}.`,
      'Sign in to that org, or give this one a home of its own with --profile.',
    );
  }
  return pinned !== undefined;
}

/** Whether a username or an id, of either length, names this user. */
export function namesUser(name: string, user: { id: string; username: string }): boolean {
  return name === user.id || name === user.id.slice(0, 15) || name.toLowerCase() === user.username.toLowerCase();
}
