import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  auth,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { MINUTE, SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { sha256 } from '../../core/json.ts';
import { checkAddress } from './addresses.ts';
import type { HttpTarget, Registry } from './registry.ts';

const SIGN_IN_MS = 15 * MINUTE;
const POLL_MS = 100;
export const REFRESH_MS = 15 * SECOND;

/** All that the SDK asks a client to remember. */
interface Grant {
  redirectUrl: string;
  client?: StoredOAuthClientInformation | undefined;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
  verifier?: string;
  state?: string;
  signInUrl?: string;
  /** Set while some process refreshes the tokens. */
  claimedUntil?: number;
}

type SignIn = Grant & { adminId: string; until: number };

/** What the server asked for when it last turned us away. */
interface Challenge {
  scope?: string | undefined;
  resourceMetadataUrl?: string | undefined;
}

/** Reins as an OAuth client of one other server. An admin signs in once, and every user's calls share that grant. */
export class ServerGrant {
  readonly #registry: Registry;
  readonly #target: HttpTarget;
  readonly #fetch: FetchLike;

  constructor(registry: Registry, target: HttpTarget, fetch: FetchLike) {
    this.#registry = registry;
    this.#target = target;
    this.#fetch = fetch;
  }

  async accessToken(): Promise<string | undefined> {
    return (await this.#stored())?.tokens?.access_token;
  }

  /** Keeps the challenge in a refusal for the next sign-in, which then asks for any scope that was lacking. */
  async noteRefusal(reply: Response): Promise<void> {
    const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(reply);
    const earlier = await this.#registry.read<Challenge>(this.#target.name, 'challenge');
    const scopes = new Set([earlier?.scope, scope].flatMap((each) => each?.split(' ') ?? []));
    const challenge = { scope: [...scopes].slice(-50).join(' ') || undefined, resourceMetadataUrl };
    await this.#registry.write(this.#target.name, 'challenge', challenge);
  }

  /** Gives a token other than `refused`, if one can be had without a person. One refresh runs at a time, on any node. */
  async refresh(refused: string): Promise<string | undefined> {
    let grant = await this.#claimRefresh(refused);
    while (grant === 'taken') grant = await sleep(POLL_MS).then(() => this.#claimRefresh(refused));
    if (grant) await this.#refresh(grant);
    const token = await this.accessToken();
    return token === refused ? undefined : token;
  }

  /** Gives the address at which the admin signs in. */
  async begin(adminId: string, redirectUrl: string): Promise<string> {
    const { name, url, client, privateOrigins } = this.#target;
    const earlier = (await this.#stored())?.client;
    const { scope, resourceMetadataUrl } = (await this.#registry.read<Challenge>(name, 'challenge')) ?? {};
    const signIn: SignIn = {
      adminId,
      redirectUrl,
      until: this.#registry.store.clock() + SIGN_IN_MS,
      state: `${name}.${randomBytes(32).toString('base64url')}`,
      // Once used, a client carries its issuer, and the SDK shows its secret to no other.
      client: client && (earlier ?? { client_id: client.id, client_secret: client.secret }),
    };
    await auth(providerOf(signIn), {
      serverUrl: url,
      scope,
      resourceMetadataUrl: resourceMetadataUrl ? new URL(resourceMetadataUrl) : undefined,
      fetchFn: this.#fetch,
    });
    const signInUrl = new URL(signIn.signInUrl ?? '');
    checkAddress(signInUrl, privateOrigins);
    await this.#registry.write(name, 'sign-in', signIn);
    return signInUrl.href;
  }

  async finish(answer: URLSearchParams): Promise<void> {
    const { name, url } = this.#target;
    const { store } = this.#registry;
    const signIn = await this.#registry.read<SignIn>(name, 'sign-in');
    if (!signIn?.state || signIn.until < store.clock() || sha256(signIn.state) !== sha256(answer.get('state') ?? '')) {
      throw signInOver();
    }
    const options = { authProvider: providerOf(signIn), fetch: this.#fetch };
    await new StreamableHTTPClientTransport(new URL(url), options).finishAuth(answer);
    await store.commit(async (tx) => {
      if ((await this.#registry.read<SignIn>(name, 'sign-in', tx))?.state !== signIn.state) throw signInOver();
      await this.#registry.write(name, 'sign-in', undefined, tx);
      await this.#registry.write(name, 'grant', signIn, tx);
      tx.audit({ type: 'server.signed_in', userId: signIn.adminId, payload: { name } });
    });
  }

  /** Gives the grant, as it was before the claim, if this caller is to refresh it. */
  #claimRefresh(refused: string): Promise<Grant | 'taken' | undefined> {
    const { name } = this.#target;
    return this.#registry.store.commit(async (tx) => {
      const grant = await this.#registry.read<Grant>(name, 'grant', tx);
      if (grant?.tokens?.access_token !== refused || !grant.tokens.refresh_token) return undefined;
      if ((grant.claimedUntil ?? 0) > tx.now) return 'taken';
      await this.#registry.write(name, 'grant', { ...grant, claimedUntil: tx.now + REFRESH_MS }, tx);
      return grant;
    });
  }

  async #refresh(grant: Grant): Promise<void> {
    const { name, url } = this.#target;
    // A failure leaves the tokens as they were, and the caller reports that they are refused.
    await auth(providerOf(grant), { serverUrl: url, fetchFn: this.#fetch }).catch(() => {});
    await this.#registry.store.commit(async (tx) => {
      // The server may have been removed, or signed in to anew, meanwhile.
      const current = await this.#registry.read<Grant>(name, 'grant', tx);
      if (current?.state === grant.state) await this.#registry.write(name, 'grant', grant, tx);
    });
  }

  #stored(): Promise<Grant | undefined> {
    return this.#registry.read<Grant>(this.#target.name, 'grant');
  }
}

function signInOver(): ReinsError {
  return new ReinsError('input', 'sign_in_over', 'This sign-in is finished, or too old.', 'Start it again.');
}

/** The SDK reads and changes `grant` in place. */
function providerOf(grant: Grant): OAuthClientProvider {
  const keep =
    <Key extends keyof Grant>(key: Key) =>
    (value: Grant[Key]): void => {
      grant[key] = value;
    };
  return {
    sdkLogger: {},
    redirectUrl: grant.redirectUrl,
    clientMetadata: {
      client_name: 'Reins',
      redirect_uris: [grant.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
    },
    state: () => grant.state ?? '',
    clientInformation: () => grant.client,
    saveClientInformation: keep('client'),
    tokens: () => grant.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => grant.verifier ?? '',
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: (url) => keep('signInUrl')(url.href),
  };
}
