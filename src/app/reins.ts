import { ReinsError } from '../core/errors.ts';
import { Gate } from '../gate/gate.ts';
import { OtherServers } from '../gate/servers/other-servers.ts';
import { Registry } from '../gate/servers/registry.ts';
import type { Connections, OrgReader, OrgUser } from '../salesforce/org.ts';
import { Secrets } from '../store/secrets.ts';
import { openStore, type Store } from '../store/store.ts';
import { commandLine, type Settings } from './settings.ts';
import { loginOrigin } from './sign-in/oauth-app.ts';
import { noOperator, operatorOf } from './sign-in/operator.ts';
import { SignIns } from './sign-in.ts';

/** One home, opened. Opening it asks nothing of the org. */
export interface Reins {
  store: Store;
  gate: Gate;
  connections: Connections;
  secrets: Secrets;
  servers: OtherServers;
  signIns: SignIns;
  /** Lets a token's user into this home. By default it is the token in the settings, or else that of `reins login`. */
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
  const store = await openHome(settings);
  const secrets = new Secrets(store, settings);
  const signIns = new SignIns(store, secrets, settings);
  const connections: Connections = (userId) => signIns.connection(userId);
  let serverUrl: string | undefined;
  const howToApprove = (id: string): string =>
    serverUrl
      ? `Only the user may approve it, at ${serverUrl}/approvals/${id}`
      : `Only the user may approve it, by running \`${commandLine(settings, `approve ${id}`)}\` themselves.`;
  const servers = new OtherServers(new Registry(store, secrets, settings.home));
  const gate = new Gate({ store, connections, servers, howToApprove });
  return {
    store,
    gate,
    connections,
    secrets,
    servers,
    signIns,
    linkApprovals(url) {
      serverUrl = url;
    },
    async signIn(token = settings.orgToken) {
      const userId = token
        ? (await signIns.withToken(settings.orgUrl ?? noOperator(settings), token)).id
        : ((await operatorOf(store)) ?? noOperator(settings));
      const org = await gate.reader(userId);
      const user = await org.user();
      if (!token) assertSameAddress(settings, user);
      return { user, org };
    },
    async close() {
      await gate.close();
      await servers.close();
      await signIns.close();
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

async function openHome({ home, databaseUrl }: Settings): Promise<Store> {
  try {
    return await openStore({ home, databaseUrl });
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    const message = `Reins cannot open its database in ${home}: ${(error as Error).message}`;
    throw new ReinsError('reins', 'home_unusable', message, 'Set REINS_HOME to a folder that you can write to.');
  }
}

/** Someone who names one org must not end up working in another. */
function assertSameAddress({ orgUrl }: Settings, { org }: OrgUser): void {
  if (!orgUrl || loginOrigin(orgUrl) === org.url) return;
  throw new ReinsError(
    'reins',
    'wrong_org',
    `REINS_ORG_URL names ${loginOrigin(orgUrl)}, and the stored login is for ${org.url}.`,
    'Unset REINS_ORG_URL, set REINS_ORG_TOKEN too, or choose the right home with --profile.',
  );
}
