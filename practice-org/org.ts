import { LRUCache } from 'lru-cache';
import { seededStore } from './records/seed.ts';
import type { Change, Store } from './records/store.ts';
import type { OrgUser } from './schema/model.ts';
import type { OrgModel } from './schema/org-model.ts';
import type { ResultSet } from './soql/select.ts';

/** One HTTP request that committed writes. */
export interface LedgerEntry {
  userId: string;
  method: string;
  /** With the query string. */
  path: string;
  changes: Change[];
}

export interface Cursor {
  userId: string;
  result: ResultSet;
  batchSize: number;
}

export const DAILY_API_REQUESTS = 5_000_000;

/** All that a running org remembers. A reset replaces it with a new one, so a `WeakMap` keyed by it is reset too. */
export interface Org {
  model: OrgModel;
  store: Store;
  /** The users behind the access tokens that are valid. */
  tokens: Map<string, OrgUser>;
  cursors: LRUCache<string, Cursor>;
  ledger: LedgerEntry[];
  apiRequests: number;
  /** When the schema was loaded, in milliseconds. */
  loadedAt: number;
}

export function createOrg(model: OrgModel, loadedAt: number): Org {
  return {
    model,
    store: seededStore(model),
    tokens: new Map(Object.values(model.users).map((user) => [standingToken(model, user), user])),
    // The oldest cursors go once the open ones hold this many rows between them.
    cursors: new LRUCache({ maxSize: 20_000_000, sizeCalculation: ({ result }) => result.length + 1000 }),
    ledger: [],
    apiRequests: 0,
    loadedAt,
  };
}

/** A user's token, the same on every start. It has the form that Salesforce's own tools look for. */
export function standingToken(model: OrgModel, user: OrgUser): string {
  return `${model.orgId.slice(0, 15)}!practice.${user.key}`;
}
