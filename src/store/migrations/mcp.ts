import { type Migration, primary, required } from './migration.ts';

export const createMcp: Migration = async ({ schema }) => {
  await schema
    .createTable('oauth_records')
    .addColumn('hash', 'text', primary)
    .addColumn('kind', 'text', required)
    .addColumn('key_id', 'text')
    .addColumn('payload', 'text', required)
    .addColumn('consumed_at', 'bigint')
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await schema.createIndex('oauth_records_by_key').on('oauth_records').columns(['key_id', 'kind']).execute();
  await schema.createIndex('oauth_records_by_expiry').on('oauth_records').column('expires_at').execute();
  await schema
    .createTable('mcp_servers')
    .addColumn('name', 'text', primary)
    .addColumn('origin', 'text', required)
    .execute();
  await schema
    .createTable('mcp_listings')
    .addColumn('server', 'text', primary)
    .addColumn('digests', 'text', required)
    .execute();
};
