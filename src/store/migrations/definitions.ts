import { type Migration, required } from './migration.ts';

export const createDefinitions: Migration = async ({ schema }) => {
  await schema
    .createTable('definitions')
    .addColumn('type', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('version', 'integer', required)
    .addColumn('retired', 'integer', required)
    .addColumn('saved_by', 'text', required)
    .addColumn('saved_at', 'bigint', required)
    .addColumn('body', 'text', required)
    .addPrimaryKeyConstraint('definitions_key', ['type', 'name', 'version'])
    .execute();
};
