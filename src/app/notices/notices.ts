import { MINUTE } from '../../core/clock.ts';
import { log } from '../../core/log.ts';
import type { Db } from '../../store/database.ts';
import type { Store } from '../../store/store.ts';
import type { Tables } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Reins } from '../reins.ts';
import type { Env } from '../settings.ts';
import { emailSink } from './email.ts';
import { HEADLINES, type Sink, toNotice } from './notice.ts';
import { webhookSink } from './webhook.ts';

const CURSOR = 'notices.seq';
const ENTRIES_PER_ROUND = 20_000;
const DELIVERIES_PER_ROUND = 20;
/** The wait doubles from one minute, so the last attempt comes after about four hours. */
const MAX_ATTEMPTS = 9;

type Queued = Tables['notices'];

/**
 * One round of sending notices, to be run every few seconds on any number of nodes. It follows the audit, so it hears
 * of what other processes did, and no call waits for it. A notice is delivered at least once.
 */
export function noticeSender({ store, gate }: Reins, env: Env): (serverUrl: string) => Promise<void> {
  const sinks = [
    ...(env.REINS_WEBHOOK_URL?.trim() ? [webhookSink(env)] : []),
    ...(env.REINS_SMTP_URL?.trim() ? [emailSink(env, gate)] : []),
  ];
  const names = sinks.map(({ name }) => name);
  return async (serverUrl) => {
    if (sinks.length === 0 || (await isIdle(store, names))) return;
    await store.commit((tx) => enqueue(tx, names));
    const claimed = await store.commit((tx) => claimDue(tx, names));
    const deliveries = sinks.flatMap((sink) =>
      claimed.filter((queued) => queued.sink === sink.name).map((queued) => deliver(store, sink, queued, serverUrl)),
    );
    await Promise.all(deliveries);
  };
}

async function position(db: Db): Promise<{ head: number; cursor: number | undefined }> {
  const { seq } = await db.selectFrom('head').select('seq').executeTakeFirstOrThrow();
  const saved = await db.selectFrom('settings').select('value').where('name', '=', CURSOR).executeTakeFirst();
  return { head: seq, cursor: saved && Number(saved.value) };
}

function due(db: Db, sinks: string[], now: number): Promise<Queued[]> {
  const waiting = db.selectFrom('notices').selectAll().where('sink', 'in', sinks).where('due_at', '<=', now);
  return waiting.orderBy('seq').limit(DELIVERIES_PER_ROUND).execute();
}

async function isIdle({ db, clock }: Store, sinks: string[]): Promise<boolean> {
  const { head, cursor } = await position(db);
  return head === cursor && (await due(db, sinks, clock())).length === 0;
}

/** The first round starts at the head: what happened before notices were set up is not news. */
async function enqueue(tx: Transaction, sinks: string[]): Promise<void> {
  const { head, cursor = head } = await position(tx.db);
  const until = Math.min(head, cursor + ENTRIES_PER_ROUND);
  const entries = await tx.db
    .selectFrom('audit')
    .select('seq')
    .where((row) => row.between('seq', cursor + 1, until))
    .where('type', 'in', Object.keys(HEADLINES))
    .execute();
  for (const { seq } of entries)
    for (const sink of sinks) tx.append('notices', { seq, sink, attempts: 0, due_at: tx.now });
  const value = String(until);
  await tx.db
    .insertInto('settings')
    .values({ name: CURSOR, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}

/** Scheduling the next attempt before this one is what keeps other nodes off it, and what survives a crash. */
async function claimDue(tx: Transaction, sinks: string[]): Promise<Queued[]> {
  const claimed = await due(tx.db, sinks, tx.now);
  for (const { seq, sink, attempts } of claimed) {
    await tx.db
      .updateTable('notices')
      .set({ attempts: attempts + 1, due_at: tx.now + MINUTE * 2 ** attempts })
      .where((row) => row.and({ seq, sink }))
      .execute();
  }
  return claimed;
}

async function deliver(store: Store, sink: Sink, { seq, attempts }: Queued, serverUrl: string): Promise<void> {
  const entry = await store.db.selectFrom('audit').selectAll().where('seq', '=', seq).executeTakeFirstOrThrow();
  const notice = toNotice(entry, serverUrl);
  const calls = store.db.selectFrom('calls').select(['status', 'user_id']);
  const call = notice.callId ? await calls.where('id', '=', notice.callId).executeTakeFirst() : undefined;
  const decidedMeanwhile = call !== undefined && `call.${call.status}` !== notice.type;
  let failed = false;
  try {
    if (!decidedMeanwhile) await sink.deliver(notice, call?.user_id);
  } catch (error) {
    failed = true;
    log.error('A notice was not delivered.', error, { sink: sink.name, id: notice.id });
    if (attempts + 1 < MAX_ATTEMPTS) return;
  }
  await store.commit(async (tx) => {
    await tx.db
      .deleteFrom('notices')
      .where((row) => row.and({ seq, sink: sink.name }))
      .execute();
    if (failed)
      tx.audit({ type: 'notice.abandoned', callId: notice.callId, payload: { id: notice.id, sink: sink.name } });
  });
}
