import type { SelectQueryBuilder } from 'kysely';
import { DAY } from '../../core/clock.ts';
import { firstIdAt } from '../../core/ids.ts';
import { deleteSteps } from '../../gate/plans/steps.ts';
import type { Db } from '../../store/database.ts';
import type { Tables } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';

export interface Cutoff {
  /** What was last used before this time is old. */
  before: number;
  now: number;
}

/** One kind of thing that can be pruned. */
export interface Prunable {
  /** The ids of the next old ones after `after`, in order. */
  find(db: Db, cutoff: Cutoff, after: string): Promise<{ id: string }[]>;
  /** Runs under the head's lock, so it is kept small. */
  remove(tx: Transaction, ids: string[], cutoff: Cutoff): Promise<unknown>;
}

type Ids<Table extends keyof Tables> = SelectQueryBuilder<Tables, Table, { id: string }>;

const BATCH = 100;
/** One file, or one plan, may be hundreds of megabytes. */
const LARGE = 1;
export const PRUNED_TEXT = 'The content of this call was pruned.';

/** An upload or a dry run stores its parts first. Only after this long are parts with no owner surely left over. */
const abandonedBefore = ({ now }: Cutoff): string => firstIdAt(now - DAY);

const openCalls = (db: Db): Ids<'calls'> => db.selectFrom('calls').select('id').where('open_intent', 'is not', null);

const oldConversations = (db: Db, { before, now }: Cutoff): Ids<'conversations'> =>
  db
    .selectFrom('conversations')
    .select('id')
    .where('updated_at', '<', before)
    .where((row) => row.or([row('lease_until', 'is', null), row('lease_until', '<=', now)]))
    .where(
      'id',
      'not in',
      openCalls(db).clearSelect().select('conversation_id').where('conversation_id', 'is not', null),
    );

export const CONVERSATIONS: Prunable = {
  find: (db, cutoff, after) =>
    oldConversations(db, cutoff).where('id', '>', after).orderBy('id').limit(BATCH).execute(),
  async remove({ db }, ids, cutoff) {
    const stillOld = oldConversations(db, cutoff).where('id', 'in', ids);
    await db.deleteFrom('conversation_entries').where('conversation_id', 'in', stillOld).execute();
    await db.deleteFrom('conversations').where('id', 'in', stillOld).execute();
  },
};

export const FILES: Prunable = {
  async find(db, { before }, after) {
    const old = db.selectFrom('attachments').select('id').where('created_at', '<', before).orderBy('id').limit(LARGE);
    for (let id = after; ; ) {
      const file = await old.where('id', '>', id).executeTakeFirst();
      if (!file) return [];
      if (!(await openCalls(db).where('content', 'like', `%${file.id}%`).executeTakeFirst())) return [file];
      id = file.id;
    }
  },
  async remove({ db }, ids, { before }) {
    const stillOld = db.selectFrom('attachments').select('id').where('id', 'in', ids).where('created_at', '<', before);
    await db.deleteFrom('attachment_chunks').where('attachment_id', 'in', stillOld).execute();
    await db.deleteFrom('attachments').where('id', 'in', stillOld).execute();
  },
};

const endedCalls = (db: Db, { before }: Cutoff, after: string): Ids<'calls'> =>
  db
    .selectFrom('calls')
    .select('id')
    .where('id', '>', after)
    .where('id', '<', firstIdAt(before))
    .where('open_intent', 'is', null)
    .where('updated_at', '<', before)
    .orderBy('id')
    .limit(BATCH);

async function rewriteCalls(db: Db, ids: string[], keep: (content: Record<string, unknown>) => object): Promise<void> {
  for (const { id, content } of await db
    .selectFrom('calls')
    .select(['id', 'content'])
    .where('id', 'in', ids)
    .execute()) {
    const kept = JSON.stringify(keep(JSON.parse(content)));
    await db.updateTable('calls').set({ content: kept }).where('id', '=', id).execute();
  }
}

/** The rows that a read fetched for its later pages. */
export const CURSORS: Prunable = {
  find: (db, cutoff, after) => endedCalls(db, cutoff, after).where('content', 'like', '%"continuation":%').execute(),
  remove: ({ db }, ids) => rewriteCalls(db, ids, ({ continuation, ...content }) => content),
};

/** The call itself stays, with who made it and how it ended, so that its idempotency key still holds. */
export const CALL_CONTENT: Prunable = {
  find: (db, cutoff, after) => endedCalls(db, cutoff, after).where('text', '!=', PRUNED_TEXT).execute(),
  async remove({ db }, ids) {
    await rewriteCalls(db, ids, ({ decidedBy, replacedBy, progress, ms, error }) => ({
      args: {},
      orgRequests: [],
      decidedBy,
      replacedBy,
      progress,
      ms,
      error: error && { ...error, message: PRUNED_TEXT, next: undefined },
    }));
    await db.updateTable('calls').set({ text: PRUNED_TEXT }).where('id', 'in', ids).execute();
    await deleteSteps(db, ids);
  },
};

export const ORPHANED_STEPS: Prunable = {
  find: (db, cutoff, after) =>
    db
      .selectFrom('steps')
      .select('call_id as id')
      .leftJoin('calls', 'calls.id', 'call_id')
      .where('calls.id', 'is', null)
      .where('call_id', '>', after)
      .where('call_id', '<', abandonedBefore(cutoff))
      .orderBy('call_id')
      .limit(LARGE)
      .execute(),
  remove: ({ db }, ids) => deleteSteps(db, ids),
};

export const ORPHANED_CHUNKS: Prunable = {
  find: (db, cutoff, after) =>
    db
      .selectFrom('attachment_chunks')
      .select('attachment_id as id')
      .leftJoin('attachments', 'attachments.id', 'attachment_id')
      .where('attachments.id', 'is', null)
      .where('attachment_id', '>', after)
      .where('attachment_id', '<', `file_${abandonedBefore(cutoff)}`)
      .orderBy('attachment_id')
      .limit(LARGE)
      .execute(),
  remove: ({ db }, ids) => db.deleteFrom('attachment_chunks').where('attachment_id', 'in', ids).execute(),
};
