import { randomUUID } from 'node:crypto';
import { SECOND } from '../../core/clock.ts';
import type { Store } from '../../store/store.ts';
import type { StoredCall } from '../calls/stored-call.ts';

const LEASE_MS = 15 * SECOND;

export function newLease(now: number): NonNullable<StoredCall['lease']> {
  return { owner: randomUUID(), until: now + LEASE_MS };
}

export function hasRunOut({ lease }: StoredCall, now: number): boolean {
  return lease !== undefined && lease.until <= now;
}

/** Renews a call's lease until the returned function is called. It never takes back a lease that was lost. */
export function keepLease(store: Store, { id, lease }: StoredCall): () => void {
  const renew = (): Promise<unknown> =>
    store.commit((tx) =>
      tx.db
        .updateTable('calls')
        .set({ lease_until: tx.now + LEASE_MS })
        .where((row) => row.and({ id, lease_owner: lease?.owner ?? '' }))
        .execute(),
    );
  // A renewal that fails only lets the lease run out, and every claim checks for that.
  const timer = setInterval(() => renew().catch(() => {}), LEASE_MS / 5).unref();
  return () => clearInterval(timer);
}
