import { ReinsError } from '../core/errors.ts';
import { admitUser } from '../gate/users.ts';
import { type Connection, connect } from '../salesforce/connection.ts';
import {
  type Authorization,
  beginAuthorization,
  type OAuthApp,
  oauthError,
  redeemCode,
  refreshTokens,
  revokeToken,
} from '../salesforce/oauth.ts';
import { OrgError, type OrgUser } from '../salesforce/org.ts';
import { borrowToken, type CliLogin } from '../salesforce/sf-cli.ts';
import type { Secrets } from '../store/secrets.ts';
import type { Store } from '../store/store.ts';
import type { Settings } from './settings.ts';
import { type Grant, Grants } from './sign-in/grants.ts';
import { findApp, noApp } from './sign-in/oauth-app.ts';
import { StoredConnections } from './sign-in/stored-connections.ts';

export interface Callback extends Omit<Authorization, 'url'> {
  /** The `redirectUri` that was given to `begin`, with the query that Salesforce added to it. */
  callbackUrl: string;
}

/** Lets a user into the home, or throws. */
export type Admit = (user: OrgUser) => Promise<void>;

/** Who is signed in to Salesforce. A stored sign-in serves every process that shares the database and the key. */
export class SignIns {
  readonly grants: Grants;
  readonly #store: Store;
  readonly #secrets: Secrets;
  readonly #settings: Settings;
  readonly #stored: StoredConnections;
  readonly #byToken = new Map<string, Connection>();
  readonly #admit: Admit;

  constructor(store: Store, secrets: Secrets, settings: Settings) {
    this.#store = store;
    this.#secrets = secrets;
    this.#settings = settings;
    this.#admit = (user) => admitUser(store, user);
    this.grants = new Grants(store, secrets);
    this.#stored = new StoredConnections(this.grants, (grant) => this.#refresh(grant), store.clock);
  }

  /** The External Client App, if one is set up. */
  app(): Promise<OAuthApp | undefined> {
    return findApp(this.#settings, this.#secrets);
  }

  async begin({ redirectUri }: { redirectUri: string }): Promise<Authorization> {
    return beginAuthorization((await this.app()) ?? noApp(), redirectUri);
  }

  /** Stores the user's grant, in place of any they had. A user of another org is refused, and their grant revoked. */
  async complete({ callbackUrl, state, verifier }: Callback, admit = this.#admit): Promise<OrgUser> {
    const { origin, pathname, searchParams } = new URL(callbackUrl);
    const answer = Object.fromEntries(searchParams);
    if (!state || answer.state !== state) {
      const message = 'This answer from Salesforce does not belong to the sign-in that was started here.';
      throw new ReinsError('input', 'sign_in_mismatch', message, 'Start the sign-in again.');
    }
    if (!answer.code) throw oauthError(answer);
    const app = (await this.app()) ?? noApp();
    const { refreshToken, ...tokens } = await redeemCode(app, answer.code, origin + pathname, verifier);
    const { loginUrl, clientId } = app;
    const grant: Grant = { ...tokens, source: { type: 'oauth', loginUrl, clientId, refreshToken } };
    try {
      return await this.#keep(grant, admit);
    } catch (error) {
      await revoke(grant);
      throw error;
    }
  }

  /** Signs in as the user of a Salesforce CLI login, and asks that CLI whenever a new token is needed. */
  async reuseCli(login: CliLogin, admit = this.#admit): Promise<OrgUser> {
    const { username, ...tokens } = await borrowToken(login);
    return this.#keep({ ...tokens, source: { type: 'sf-cli', login: { ...login, org: username } } }, admit);
  }

  /** Signs in for this process only, with a token that is neither stored nor refreshed. */
  async withToken(url: string, token: string, admit = this.#admit): Promise<OrgUser> {
    const connection = connectOnce(url, token);
    const user = await connection.reader().user();
    await admit(user);
    this.#byToken.set(user.id, connection);
    return user;
  }

  /** Forgets the user's grant, and revokes it unless it is the Salesforce CLI's. `revoked` says if that worked. */
  async signOut(userId: string): Promise<{ revoked: boolean }> {
    const grant = await this.#store.commit(async (tx) => {
      // A grant that no longer opens is removed all the same.
      const held = await this.grants.read(userId, tx.db).catch(() => undefined);
      if (await this.grants.remove(tx, userId)) tx.audit({ type: 'sign_in.removed', userId, payload: {} });
      return held;
    });
    this.#forget(userId);
    return { revoked: grant !== undefined && (await revoke(grant)) };
  }

  /** The user's own connection. It throws `not_signed_in` when they have none. */
  async connection(userId: string): Promise<Connection> {
    return this.#byToken.get(userId) ?? this.#stored.get(userId);
  }

  close(): Promise<void> {
    return this.#stored.close();
  }

  async #keep(grant: Grant, admit: Admit): Promise<OrgUser> {
    const user = await connectOnce(grant.instanceUrl, grant.accessToken).reader().user();
    await admit(user);
    await this.#store.commit(async (tx) => {
      await this.grants.save(tx, user.id, grant);
      tx.audit({ type: 'sign_in.stored', userId: user.id, payload: { through: grant.source.type } });
    });
    this.#forget(user.id);
    return user;
  }

  #forget(userId: string): void {
    this.#byToken.delete(userId);
    this.#stored.forget(userId);
  }

  async #refresh({ source }: Grant): Promise<Grant | undefined> {
    if (source.type === 'sf-cli') {
      const { instanceUrl, accessToken } = await borrowToken(source.login);
      return { instanceUrl, accessToken, source };
    }
    if (!source.refreshToken) return undefined;
    const app = await this.app();
    const clientSecret = app?.clientId === source.clientId ? app.clientSecret : undefined;
    try {
      const { refreshToken, ...tokens } = await refreshTokens({ ...source, clientSecret }, source.refreshToken);
      return { ...tokens, source: { ...source, refreshToken: refreshToken ?? source.refreshToken } };
    } catch (error) {
      if (error instanceof OrgError && error.problem.code === 'invalid_grant') return undefined;
      throw error;
    }
  }
}

function connectOnce(url: string, token: string): Connection {
  return connect({ url, tokens: { current: async () => token } });
}

async function revoke({ source, accessToken }: Grant): Promise<boolean> {
  return source.type === 'oauth' && revokeToken(source.loginUrl, source.refreshToken ?? accessToken);
}
