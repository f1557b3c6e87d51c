import { type Migration, required } from './migration.ts';

export const createNotices: Migration = async ({ schema }) => {
  await schema
    .createTable('notices')
    .addColumn('seq', 'bigint', required)
    .addColumn('sink', 'text', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('due_at', 'bigint', required)
    .addPrimaryKeyConstraint('notices_key', ['seq', 'sink'])
    .execute();
};
