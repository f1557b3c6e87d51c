import { randomBytes } from 'node:crypto';
import type { Org } from '../org.ts';
import type { OrgUser } from '../schema/model.ts';
import type { App } from './apps.ts';

/** One user's consent to one app. */
export interface Grant {
  app: App;
  user: OrgUser;
  scopes: string[];
  /** The one refresh token that still works. */
  refreshToken?: string | undefined;
}

export interface Code {
  grant: Grant;
  redirectUri: string;
  challenge: string | null;
  expiresAt: number;
}

/** What an org has handed out by OAuth. The users' standing tokens are no part of it. */
export class Grants {
  readonly codes = new Map<string, Code>();
  /** Spent tokens stay, so that a replay can be told from a guess. */
  readonly byRefreshToken = new Map<string, Grant>();
  readonly #byAccessToken = new Map<string, Grant>();
  readonly #org: Org;

  constructor(org: Org) {
    this.#org = org;
  }

  issueAccessToken(grant: Grant): string {
    const token = `${this.#org.model.orgId.slice(0, 15)}!${newSecret()}`;
    this.#byAccessToken.set(token, grant);
    this.#org.tokens.set(token, grant.user);
    return token;
  }

  issueRefreshToken(grant: Grant): string {
    grant.refreshToken = `5Aep${newSecret()}`;
    this.byRefreshToken.set(grant.refreshToken, grant);
    return grant.refreshToken;
  }

  endAccessToken(token: string): boolean {
    return this.#byAccessToken.delete(token) && this.#org.tokens.delete(token);
  }

  expireAccessTokens(): void {
    for (const token of this.#byAccessToken.keys()) this.endAccessToken(token);
  }

  revoke(grant: Grant): void {
    grant.refreshToken = undefined;
    for (const [token, owner] of this.#byAccessToken) if (owner === grant) this.endAccessToken(token);
  }
}

const BY_ORG = new WeakMap<Org, Grants>();

export function grantsOf(org: Org): Grants {
  const grants = BY_ORG.get(org) ?? new Grants(org);
  BY_ORG.set(org, grants);
  return grants;
}

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}
