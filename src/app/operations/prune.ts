import { sql } from 'kysely';
import { markPruned } from '../../store/audit-pruning.ts';
import type { Store } from '../../store/store.ts';
import { assertIntact } from './restore.ts';
import {
  CALL_CONTENT,
  CONVERSATIONS,
  CURSORS,
  type Cutoff,
  FILES,
  ORPHANED_CHUNKS,
  ORPHANED_STEPS,
  type Prunable,
} from './retention.ts';

export interface PruneRequest {
  olderThanMs: number;
  /** Also the arguments, cards, plans and results of ended calls. */
  calls?: boolean | undefined;
  /** Also the payloads of audit entries. */
  audit?: boolean | undefined;
  dryRun?: boolean | undefined;
  by: string;
}

export type Pruned = Record<'conversations' | 'files' | 'cursors' | 'leftovers' | 'calls' | 'auditPayloads', number>;

const PAYLOADS_PER_COMMIT = 2000;

/** Works in small commits, so that it can run beside a server. Whatever an open call needs is kept. */
export async function prune(store: Store, request: PruneRequest): Promise<Pruned> {
  const { olderThanMs, calls, audit, dryRun, by } = request;
  const now = store.clock();
  const cutoff = { now, before: now - olderThanMs };
  // Pruning would otherwise cover up a payload that was changed or deleted by hand.
  if (audit) await assertIntact(store, 'The audit trail');
  if (store.database.engine === 'sqlite') await store.commit((tx) => sql`pragma secure_delete = on`.execute(tx.db));
  const sweep = (kind: Prunable): Promise<number> => sweepOut(store, kind, cutoff, dryRun);
  const pruned = {
    conversations: await sweep(CONVERSATIONS),
    files: await sweep(FILES),
    cursors: await sweep(CURSORS),
    leftovers: (await sweep(ORPHANED_STEPS)) + (await sweep(ORPHANED_CHUNKS)),
    calls: calls ? await sweep(CALL_CONTENT) : 0,
    auditPayloads: audit ? await prunePayloads(store, cutoff, request) : 0,
  };
  const payload = { before: new Date(cutoff.before).toISOString(), ...pruned };
  if (!dryRun) await store.commit((tx) => tx.audit({ type: 'data.pruned', userId: by, payload }));
  return pruned;
}

async function sweepOut(store: Store, kind: Prunable, cutoff: Cutoff, dryRun = false): Promise<number> {
  let count = 0;
  for (let after = ''; ; ) {
    const ids = (await store.database.snapshot((db) => kind.find(db, cutoff, after))).map(({ id }) => id);
    if (ids.length === 0) return count;
    if (!dryRun) await store.commit((tx) => kind.remove(tx, ids, cutoff));
    count += ids.length;
    after = ids.at(-1) ?? '';
  }
}

async function prunePayloads(store: Store, { before }: Cutoff, { dryRun, by }: PruneRequest): Promise<number> {
  const { first, through } = await store.database.snapshot(async (db) => {
    const newestOld = db.selectFrom('audit').select('seq').where('at', '<', before).orderBy('seq', 'desc');
    const oldestKept = db.selectFrom('audit_payloads').select('seq').orderBy('seq');
    return {
      through: (await newestOld.limit(1).executeTakeFirst())?.seq ?? 0,
      first: (await oldestKept.limit(1).executeTakeFirst())?.seq ?? 1,
    };
  });
  if (!dryRun) {
    await store.commit((tx) => markPruned(tx, through, by));
    for (let from = first; from <= through; from += PAYLOADS_PER_COMMIT) {
      const last = Math.min(through, from + PAYLOADS_PER_COMMIT - 1);
      await store.commit((tx) =>
        tx.db
          .deleteFrom('audit_payloads')
          .where((row) => row.between('seq', from, last))
          .execute(),
      );
    }
  }
  return Math.max(0, through - first + 1);
}
