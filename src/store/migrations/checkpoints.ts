import { type Migration, primary, required } from './migration.ts';

export const createCheckpoints: Migration = async ({ schema }) => {
  await schema
    .createTable('audit_checkpoints')
    .addColumn('seq', 'bigint', primary)
    .addColumn('body', 'text', required)
    .execute();
};
