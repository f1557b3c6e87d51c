import { type Migration, required } from './migration.ts';

export const createDeploys: Migration = async ({ schema }) => {
  await schema
    .createTable('deploys')
    .addColumn('tool', 'text', required)
    .addColumn('version', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('user_id', 'text', required)
    .addColumn('job_id', 'text')
    .addColumn('problem', 'text')
    .addColumn('updated_at', 'bigint', required)
    .addPrimaryKeyConstraint('deploys_key', ['tool', 'version'])
    .execute();
  await schema.createIndex('deploys_by_state').on('deploys').column('state').execute();
};
