import { ReinsError } from '../../core/errors.ts';
import { isLoopback, orgAddress } from '../../salesforce/http.ts';
import type { OAuthApp } from '../../salesforce/oauth.ts';
import type { Secrets } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Settings } from '../settings.ts';

const SAVED_APP = 'salesforce/app';
const PRACTICE_CLIENT_ID = 'practice';

/** The app that users sign in through: what the settings name, and for the rest what `reins login` saved. */
export async function findApp(settings: Settings, secrets: Secrets): Promise<OAuthApp | undefined> {
  const { clientId: named, clientSecret, loginUrl: given, orgUrl } = settings;
  const saved = named && given && clientSecret ? undefined : await savedApp(secrets);
  const loginUrl = loginOrigin(given ?? orgUrl ?? saved?.loginUrl ?? 'login.salesforce.com');
  const clientId = named ?? saved?.clientId ?? (isLoopback(new URL(loginUrl)) ? PRACTICE_CLIENT_ID : undefined);
  if (!clientId) return undefined;
  const isSaved = saved?.clientId === clientId && saved.loginUrl === loginUrl;
  return { loginUrl, clientId, clientSecret: clientSecret ?? (isSaved ? saved.clientSecret : undefined) };
}

/** From now on this home needs no setting to find the app. */
export function saveApp(
  { store, secrets }: { store: Store; secrets: Secrets },
  app: OAuthApp,
  userId: string,
): Promise<void> {
  return store.commit(async (tx) => {
    await secrets.put(SAVED_APP, JSON.stringify(app), tx);
    tx.audit({ type: 'oauth_app.saved', userId, payload: { loginUrl: app.loginUrl, clientId: app.clientId } });
  });
}

export function forgetApp(secrets: Secrets, tx: Transaction): Promise<void> {
  return secrets.delete(SAVED_APP, tx);
}

/** One that cannot be opened counts as none, so that losing the key does not also bar signing in again. */
async function savedApp(secrets: Secrets): Promise<OAuthApp | undefined> {
  try {
    return JSON.parse((await secrets.get(SAVED_APP)) ?? 'null') ?? undefined;
  } catch (error) {
    if (error instanceof ReinsError && error.problem.code !== 'invalid_encryption_key') return undefined;
    throw error;
  }
}

/** People paste what their browser shows, which for Lightning and Setup is not the host that signs them in. */
export function loginOrigin(address: string): string {
  const url = orgAddress(address.includes('://') ? address : `https://${address}`);
  return url.origin.replace(/\.(lightning\.force|my\.salesforce-setup)\.com$/, '.my.salesforce.com');
}

export function noApp(): never {
  throw new ReinsError(
    'reins',
    'no_oauth_app',
    'Reins has no External Client App to sign in through.',
    'An admin can create one with "reins login --create-app", or name an existing one in REINS_CLIENT_ID.',
  );
}
