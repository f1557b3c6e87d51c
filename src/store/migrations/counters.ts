import { type Migration, required } from './migration.ts';

export const createCounters: Migration = async (db) => {
  await db.schema
    .createTable('counters')
    .addColumn('scope', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('value', 'bigint', required)
    .addPrimaryKeyConstraint('counters_key', ['scope', 'name'])
    .execute();
};
