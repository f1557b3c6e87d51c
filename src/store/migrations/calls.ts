import { type Kysely, sql } from 'kysely';
import { type Migration, primary, required } from './migration.ts';

export const createCalls: Migration = async (db, engine) => {
  await db.schema
    .createTable('calls')
    .addColumn('id', 'text', primary)
    .addColumn('user_id', 'text', required)
    .addColumn('agent', 'text', required)
    .addColumn('tool', 'text', required)
    .addColumn('tool_version', 'integer', required)
    .addColumn('category', 'text', required)
    .addColumn('channel', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('conversation_id', 'text')
    .addColumn('intent_key', 'text')
    .addColumn('open_intent', 'text')
    .addColumn('lane', 'text')
    .addColumn('expires_at', 'bigint')
    .addColumn('lease_owner', 'text')
    .addColumn('lease_until', 'bigint')
    .addColumn('created_at', 'bigint', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('text', 'text', required)
    .addColumn('content', 'text', required)
    .execute();
  await indexCalls(db);
  await db.schema
    .createTable('steps')
    .addColumn('call_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('size', 'integer', required)
    .addColumn('succeeded', 'integer', required)
    .addColumn('skipped', 'integer', required)
    .addColumn('checkpoint', 'text')
    .addColumn('outcome', 'text')
    .addPrimaryKeyConstraint('steps_key', ['call_id', 'position'])
    .execute();
  await db.schema
    .createTable('step_bodies')
    .addColumn('call_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('body', 'text', required)
    .addPrimaryKeyConstraint('step_bodies_key', ['call_id', 'position'])
    .execute();
  await db.schema
    .createTable('call_keys')
    .addColumn('user_id', 'text', required)
    .addColumn('key', 'text', required)
    .addColumn('request_digest', 'text', required)
    .addColumn('call_id', 'text', required)
    .addPrimaryKeyConstraint('call_keys_key', ['user_id', 'key'])
    .execute();
  await db.schema
    .createTable('call_records')
    .addColumn('record_id', 'text', required)
    .addColumn('call_id', 'text', required)
    .addPrimaryKeyConstraint('call_records_key', ['record_id', 'call_id'])
    .modifyEnd(engine === 'sqlite' ? sql`without rowid` : sql``)
    .execute();
  await db.schema
    .createTable('approvals')
    .addColumn('call_id', 'text', primary)
    .addColumn('digest', 'text', required)
    .addColumn('approver_id', 'text', required)
    .addColumn('approved_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('used_at', 'bigint')
    .execute();
  await db.schema
    .createTable('stops')
    .addColumn('scope', 'text', required)
    .addColumn('target', 'text', required)
    .addColumn('stopped_by', 'text', required)
    .addColumn('reason', 'text')
    .addColumn('stopped_at', 'bigint', required)
    .addPrimaryKeyConstraint('stops_key', ['scope', 'target'])
    .execute();
};

/** Most calls are reads, which leave these columns empty; a partial index costs them nothing. */
async function indexCalls(db: Kysely<unknown>): Promise<void> {
  const partial = (name: string, column: string, columns: string[]) =>
    db.schema.createIndex(name).on('calls').columns(columns).where(sql.ref(column), 'is not', null);
  await db.schema.createIndex('calls_by_user').on('calls').columns(['user_id', 'id']).execute();
  await partial('calls_open', 'open_intent', ['open_intent']).unique().execute();
  await partial('calls_by_intent', 'intent_key', ['intent_key', 'id']).execute();
  await partial('calls_by_conversation', 'conversation_id', ['conversation_id', 'id']).execute();
}
