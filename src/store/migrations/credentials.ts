import { type Migration, primary, required } from './migration.ts';

export const createCredentials: Migration = async ({ schema }) => {
  await schema
    .createTable('api_keys')
    .addColumn('id', 'text', primary)
    .addColumn('hash', 'text', (column) => required(column).unique())
    .addColumn('user_id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('scopes', 'text', required)
    .addColumn('agent', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('revoked_at', 'bigint')
    .execute();
  await schema.createIndex('api_keys_by_user').on('api_keys').columns(['user_id', 'id']).execute();
  await schema
    .createTable('browser_sessions')
    .addColumn('hash', 'text', primary)
    .addColumn('kind', 'text', required)
    .addColumn('user_id', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await schema.createIndex('browser_sessions_by_expiry').on('browser_sessions').column('expires_at').execute();
};
