import { type Migration, primary, required } from './migration.ts';

export const createSecrets: Migration = async ({ schema }) => {
  await schema
    .createTable('secrets')
    .addColumn('name', 'text', primary)
    .addColumn('key_id', 'text', required)
    .addColumn('sealed', 'text', required)
    .addColumn('updated_at', 'bigint', required)
    .execute();
  await schema
    .createTable('grants')
    .addColumn('user_id', 'text', primary)
    .addColumn('created_at', 'bigint', required)
    .addColumn('lease_owner', 'text')
    .addColumn('lease_until', 'bigint')
    .execute();
};
