import { bytesType, type Migration, primary, required } from './migration.ts';

export const createAttachments: Migration = async ({ schema }, engine) => {
  await schema
    .createTable('attachments')
    .addColumn('id', 'text', primary)
    .addColumn('user_id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('size', 'bigint', required)
    .addColumn('digest', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
  await schema.createIndex('attachments_by_user').on('attachments').columns(['user_id', 'digest']).execute();
  await schema
    .createTable('attachment_chunks')
    .addColumn('attachment_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('bytes', bytesType(engine), required)
    .addPrimaryKeyConstraint('attachment_chunks_key', ['attachment_id', 'position'])
    .execute();
};
