import { LRUCache } from 'lru-cache';
import { SECOND } from '../../core/clock.ts';
import { sha256 } from '../../core/json.ts';
import type { Store } from '../../store/store.ts';
import { type ApiKey, findKey, findKeyOfToken } from './keys.ts';
import { findSession } from './sessions.ts';

/** Whose a secret is. One with no `key` is a browser's session. */
export interface Credential {
  userId: string;
  key?: ApiKey;
}

/** The longest that a secret goes on working after another process has revoked it. */
const TRUST_MS = SECOND;

function ifActive(key: ApiKey | undefined): Credential | undefined {
  return key?.status === 'active' ? { userId: key.userId, key } : undefined;
}

/** Looks secrets up, and asks the database about a valid one once a second at most. */
export class Credentials {
  readonly #store: Store;
  readonly #recent = new LRUCache<string, { until: number; found: Promise<Credential | undefined> }>({ max: 20_000 });

  constructor(store: Store) {
    this.#store = store;
  }

  ofKey(secret: string): Promise<Credential | undefined> {
    return this.#find('key', secret, (hash) => findKey(this.#store, hash).then(ifActive));
  }

  ofAccessToken(secret: string): Promise<Credential | undefined> {
    return this.#find('token', secret, (hash) => findKeyOfToken(this.#store, hash).then(ifActive));
  }

  ofSession(secret: string): Promise<Credential | undefined> {
    return this.#find('session', secret, (hash) => findSession(this.#store, hash));
  }

  /** Call it after revoking anything, so that in this process the revocation holds at once. */
  forget(): void {
    this.#recent.clear();
  }

  #find(
    kind: string,
    secret: string,
    load: (hash: string) => Promise<Credential | undefined>,
  ): Promise<Credential | undefined> {
    const hash = sha256(secret);
    const now = this.#store.clock();
    const recent = this.#recent.get(kind + hash);
    if (recent && recent.until > now) return recent.found;
    const found = load(hash);
    this.#recent.set(kind + hash, { until: now + TRUST_MS, found });
    const drop = (): boolean => this.#recent.delete(kind + hash);
    found.then((credential) => credential ?? drop(), drop);
    return found;
  }
}
