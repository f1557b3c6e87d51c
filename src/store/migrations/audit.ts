import { sql } from 'kysely';
import { type Migration, primary, required, sequenceType } from './migration.ts';

export const createAudit: Migration = async (db, engine) => {
  const { schema } = db;
  await schema
    .createTable('head')
    .addColumn('id', 'integer', primary)
    .addColumn('seq', 'bigint', required)
    .addColumn('hash', 'text', required)
    .addColumn('epoch', 'bigint', required)
    .execute();
  await sql`insert into head (id, seq, hash, epoch) values (1, 0, '', 0)`.execute(db);
  await schema
    .createTable('audit')
    .addColumn('seq', sequenceType(engine), primary)
    .addColumn('at', 'bigint', required)
    .addColumn('type', 'text', required)
    .addColumn('user_id', 'text')
    .addColumn('agent', 'text')
    .addColumn('tool', 'text')
    .addColumn('call_id', 'text')
    .addColumn('payload_hash', 'text', required)
    .addColumn('hash', 'text', required)
    .execute();
  await schema.createIndex('audit_by_call').on('audit').column('call_id').execute();
  await schema
    .createTable('audit_payloads')
    .addColumn('seq', sequenceType(engine), primary)
    .addColumn('payload', 'text', required)
    .execute();
  await schema
    .createTable('settings')
    .addColumn('name', 'text', primary)
    .addColumn('value', 'text', required)
    .execute();
  await schema
    .createTable('users')
    .addColumn('id', 'text', primary)
    .addColumn('username', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('identity', 'text', required)
    .execute();
};
