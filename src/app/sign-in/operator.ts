import { ReinsError } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import { commandLine, type Settings } from '../settings.ts';

const OPERATOR = 'login.user';

/** The user whom `reins login` signed in. Commands act as them, and never as someone who signed in to the server. */
export async function operatorOf({ db }: Store): Promise<string | undefined> {
  return (await db.selectFrom('settings').select('value').where('name', '=', OPERATOR).executeTakeFirst())?.value;
}

export function setOperator(store: Store, userId: string | undefined): Promise<void> {
  return store.commit(async ({ db }) => {
    await db.deleteFrom('settings').where('name', '=', OPERATOR).execute();
    if (userId) await db.insertInto('settings').values({ name: OPERATOR, value: userId }).execute();
  });
}

export function noOperator(settings: Settings): never {
  throw new ReinsError(
    'reins',
    'not_signed_in',
    'You are not signed in to a Salesforce org.',
    `Run "${commandLine(settings, 'login')}", or set both REINS_ORG_URL and REINS_ORG_TOKEN. To try Reins without an org, "reins practice-org" prints a pair.`,
  );
}
