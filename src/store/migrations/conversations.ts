import { type Migration, primary, required } from './migration.ts';

export const createConversations: Migration = async (db) => {
  await db.schema
    .createTable('conversations')
    .addColumn('id', 'text', primary)
    .addColumn('user_id', 'text', required)
    .addColumn('agent', 'text', required)
    .addColumn('record_id', 'text')
    .addColumn('title', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('length', 'integer', required)
    .addColumn('lease_owner', 'text')
    .addColumn('lease_until', 'bigint')
    .addColumn('created_at', 'bigint', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('state', 'text', required)
    .execute();
  await db.schema.createIndex('conversations_by_user').on('conversations').columns(['user_id', 'id']).execute();
  await db.schema
    .createTable('conversation_entries')
    .addColumn('conversation_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('type', 'text', required)
    .addColumn('at', 'bigint', required)
    .addColumn('input_tokens', 'integer')
    .addColumn('output_tokens', 'integer')
    .addColumn('cost', 'double precision')
    .addColumn('body', 'text', required)
    .addPrimaryKeyConstraint('conversation_entries_key', ['conversation_id', 'position'])
    .execute();
};
