import { sha256 } from '../core/json.ts';
import type { Db } from './database.ts';
import type { Transaction } from './transaction.ts';

// Payloads are only ever pruned from the start of the log, and an entry of the chain says how far. So a payload that
// is missing beyond that point was removed by hand, and moving the point leaves a trace.

const TYPE = 'audit.pruned';
/** Only a short cut to the latest such entry: it proves nothing itself. */
const POINTER = 'audit.pruned.seq';

/** The last entry whose payload may be missing. */
export async function prunedThrough(db: Db): Promise<number> {
  const pointer = await db.selectFrom('settings').select('value').where('name', '=', POINTER).executeTakeFirst();
  const mark = await db
    .selectFrom('audit')
    .innerJoin('audit_payloads', 'audit_payloads.seq', 'audit.seq')
    .select(['payload', 'payload_hash'])
    .where('audit.seq', '=', Number(pointer?.value) || 0)
    .where('type', '=', TYPE)
    .executeTakeFirst();
  return mark && sha256(mark.payload) === mark.payload_hash ? JSON.parse(mark.payload).through : 0;
}

/** Must commit before any payload is deleted. */
export async function markPruned(tx: Transaction, through: number, by: string): Promise<void> {
  if (through <= (await prunedThrough(tx.db))) return;
  const value = String(tx.audit({ type: TYPE, userId: by, payload: { through } }));
  await tx.db
    .insertInto('settings')
    .values({ name: POINTER, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}
