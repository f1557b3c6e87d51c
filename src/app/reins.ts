import { ReinsError } from '../core/errors.ts';
import { Gate } from '../gate/gate.ts';
import { admitUser } from '../gate/users.ts';
import { connect } from '../salesforce/connection.ts';
import type { Connections, OrgConnection, OrgReader, OrgUser } from '../salesforce/org.ts';
import { openStore, type Store } from '../store/store.ts';
import { commandLine, type Settings } from './settings.ts';

/** One home, opened. Opening it asks nothing of the org. */
export interface Reins {
  store: Store;
  gate: Gate;
  connections: Connections;
  /** Asks the org whose token this is, by default the one in the settings, and lets that user into this home. */
  signIn(token?: string): Promise<SignedIn>;
  /** From now on a held call's text links to the approval page of the server at `url`. */
  linkApprovals(url: string): void;
  close(): Promise<void>;
}

export interface SignedIn {
  user: OrgUser;
  org: OrgReader;
}

export async function openReins(settings: Settings): Promise<Reins> {
  const store = await openHome(settings.home);
  const signedIn = new Map<string, OrgConnection>();
  const connections: Connections = async (userId) => signedIn.get(userId) ?? notSignedIn();
  let serverUrl: string | undefined;
  const howToApprove = (id: string): string =>
    serverUrl
      ? `Only the user may approve it, at ${serverUrl}/approvals/${id}`
      : `Only the user may approve it, by running \`${commandLine(settings, `approve ${id}`)}\` themselves.`;
  const gate = new Gate({ store, connections, howToApprove });
  return {
    store,
    gate,
    connections,
    linkApprovals(url) {
      serverUrl = url;
    },
    async signIn(token = settings.orgToken) {
      const url = settings.orgUrl;
      if (!url || !token) notSignedIn();
      const connection = connect({ url, tokens: { current: async () => token } });
      const org = connection.reader();
      const user = await org.user();
      await admitUser(store, user);
      signedIn.set(user.id, connection);
      return { user, org };
    },
    async close() {
      await gate.close();
      await store.close();
    },
  };
}

/** Opens the home for as long as `work` takes. */
export async function withReins<T>(settings: Settings, work: (reins: Reins) => Promise<T>): Promise<T> {
  const reins = await openReins(settings);
  try {
    return await work(reins);
  } finally {
    await reins.close();
  }
}

/** As `withReins`, signed in. */
export function asUser<T>(settings: Settings, work: (reins: Reins & SignedIn) => Promise<T>): Promise<T> {
  return withReins(settings, async (reins) => work({ ...reins, ...(await reins.signIn()) }));
}

async function openHome(home: string): Promise<Store> {
  try {
    return await openStore({ home });
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    const message = `Reins cannot open its database in ${home}: ${(error as Error).message}`;
    throw new ReinsError('reins', 'home_unusable', message, 'Set REINS_HOME to a folder that you can write to.');
  }
}

function notSignedIn(): never {
  throw new ReinsError(
    'reins',
    'not_signed_in',
    'You are not signed in to a Salesforce org.',
    'Set both REINS_ORG_URL and REINS_ORG_TOKEN. To try Reins without an org, "reins practice-org" prints a pair.',
  );
}
