import { sha256 } from '../core/json.ts';
import { chainHash } from './audit-chain.ts';
import { prunedThrough } from './audit-pruning.ts';
import { type Checkpoint, isSigned } from './audit-signature.ts';
import type { Store } from './store.ts';

export type AuditVerdict =
  | { intact: true; entries: number; hash: string }
  | { intact: false; entries: number; brokenAt: number; reason: string };

export interface VerifyOptions {
  /** The log must pass through each of these. */
  checkpoints?: Checkpoint[];
  /** The key that must have signed them. Without it, each is checked against the key that it names. */
  publicKey?: string | undefined;
  /** Takes the entries up to the first checkpoint on trust. */
  onlySince?: boolean;
}

/** Small enough for its rows to be collected young, so that the heap does not grow on a long log. */
const PAGE = 200;

/** Walks the chain in constant memory, up to where the head stood when it began. */
export async function verifyAudit(store: Pick<Store, 'db'>, options: VerifyOptions = {}): Promise<AuditVerdict> {
  const { publicKey, onlySince } = options;
  const ahead = (options.checkpoints ?? []).toSorted((a, b) => b.seq - a.seq);
  const forged = ahead.find((checkpoint) => !isSigned(checkpoint, publicKey));
  if (forged) {
    const reason = 'The checkpoint of that entry was changed, or was signed with another key.';
    return { intact: false, entries: 0, brokenAt: forged.seq, reason };
  }
  const head = await store.db.selectFrom('head').select(['seq', 'hash']).executeTakeFirstOrThrow();
  const start = onlySince ? ahead.at(-1) : undefined;
  let last: { seq: number; hash: string } =
    start && start.seq <= head.seq ? (ahead.pop() ?? start) : { seq: 0, hash: '' };
  const broken = (reason: string): AuditVerdict => ({
    intact: false,
    entries: last.seq,
    brokenAt: last.seq + 1,
    reason,
  });
  let pruned = 0;
  while (last.seq < head.seq) {
    const page = await store.db
      .selectFrom('audit')
      .leftJoin('audit_payloads', 'audit_payloads.seq', 'audit.seq')
      .selectAll('audit')
      .select('payload')
      .where('audit.seq', '>', last.seq)
      .where('audit.seq', '<=', head.seq)
      .orderBy('audit.seq')
      .limit(PAGE)
      .execute();
    if (page.length === 0) return broken('The entry is missing.');
    for (const entry of page) {
      if (entry.seq !== last.seq + 1) return broken('The entry is missing.');
      if (entry.hash !== chainHash(last.hash, entry)) return broken('The entry was changed or moved.');
      if (entry.payload === null) {
        // Asked again each time that it falls short, since pruning may be going on meanwhile.
        if (entry.seq > pruned) pruned = await prunedThrough(store.db);
        if (entry.seq > pruned) return broken('Its payload is missing.');
      } else if (sha256(entry.payload) !== entry.payload_hash) return broken('Its payload was changed.');
      for (let signed = ahead.at(-1); signed?.seq === entry.seq; signed = ahead.at(-1)) {
        if (signed.hash !== entry.hash)
          return broken(`The log up to it was rewritten after the checkpoint of ${signed.at}.`);
        ahead.pop();
      }
      last = entry;
    }
  }
  if (ahead[0]) return broken(`The log was shortened: on ${ahead[0].at} it had ${ahead[0].seq} entries.`);
  if (last.hash !== head.hash) return broken('The log does not end where its head says.');
  if (await outrunsHead(store)) return broken('The entry lies beyond the head of the log.');
  return { intact: true, entries: last.seq, hash: last.hash };
}

async function outrunsHead({ db }: Pick<Store, 'db'>): Promise<boolean> {
  const beyond = db.selectFrom('audit').select('seq').where('seq', '>', db.selectFrom('head').select('seq'));
  return (await beyond.limit(1).execute()).length > 0;
}
