import { sql } from 'kysely';
import { type Migration, required } from './migration.ts';

const COUNTS = 'calls failed refused denied org_requests result_chars requests unpriced input_tokens output_tokens';

/** What the background derives from the logs, so that lists and totals stay fast and a call's commit stays small. */
export const createSummaries: Migration = async ({ schema }) => {
  await schema
    .createTable('audit_blocks')
    .addColumn('block', 'bigint', required)
    .addColumn('type', 'text', required)
    .addColumn('user_id', 'text', required)
    .addColumn('agent', 'text', required)
    .addColumn('tool', 'text', required)
    .addColumn('first_at', 'bigint', required)
    .addColumn('last_at', 'bigint', required)
    .addPrimaryKeyConstraint('audit_blocks_key', ['user_id', 'block', 'type', 'agent', 'tool'])
    .execute();
  let usage = schema
    .createTable('daily_usage')
    .addColumn('day', 'bigint', required)
    .addColumn('agent', 'text', required)
    .addColumn('tool', 'text', required)
    .addColumn('picklist', 'text', required)
    .addColumn('cost', 'double precision', required)
    .addPrimaryKeyConstraint('daily_usage_key', ['day', 'agent', 'tool', 'picklist']);
  for (const column of COUNTS.split(' ')) usage = usage.addColumn(column, 'bigint', required);
  await usage.execute();
  await schema
    .createIndex('replies_by_time')
    .on('conversation_entries')
    .column('at')
    .where(sql<boolean>`type = 'reply'`)
    .execute();
  const notable = sql<boolean>`(category = 'action' or status <> 'succeeded')`;
  await schema.createIndex('calls_notable').on('calls').columns(['id', 'status', 'category']).where(notable).execute();
  await schema
    .createIndex('calls_notable_by_user')
    .on('calls')
    .columns(['user_id', 'id', 'status', 'category'])
    .where(notable)
    .execute();
};
