import { z } from '@hono/zod-openapi';
import { ReinsError } from '../../core/errors.ts';
import { type Attachment, MAX_ATTACHMENT_BYTES, openAttachment, saveAttachment } from '../../store/attachments.ts';
import type { Store } from '../../store/store.ts';
import { type Caller, readsOthers } from '../auth/access.ts';
import { download } from '../download.ts';
import { route } from '../route.ts';
import { count, name, schemaOf, text } from '../schemas/common.ts';

type FileFacts = Omit<Attachment, 'chunks'>;

const fileSchema = schemaOf<FileFacts>('File', {
  handle: text.describe('What a tool or a message takes'),
  name: text,
  size: count,
  digest: text.describe('SHA-256, in base64url'),
});
const params = z.object({ handle: name });

export const fileRoutes = {
  uploadFile: route(
    {
      method: 'post',
      path: '/api/files',
      summary: 'Store a file of up to 200 MB. The body is its bytes',
      access: { keys: ['call', 'chat'] },
      query: z.strictObject({ name }),
      body: 'stream',
      reply: fileSchema,
    },
    async ({ c, caller, query }, { store }) => {
      const { incoming } = c.env;
      if (incoming.headers['content-type']?.toLowerCase().startsWith('multipart/')) {
        const next = "Send the file's own bytes as the body, as curl --data-binary does.";
        throw new ReinsError('input', 'unsupported_media_type', 'A form is not a file.', next);
      }
      if (Number(incoming.headers['content-length']) > MAX_ATTACHMENT_BYTES) {
        throw new ReinsError('input', 'file_too_large', `${query.name} is larger than 200 MB.`, 'Split the file.');
      }
      // Destroying the request on a refusal would take the connection with it, before the reason is sent.
      const bytes = incoming.iterator({ destroyOnReturn: false });
      return factsOf(await saveAttachment(store, caller.user.id, query.name, bytes));
    },
  ),

  getFile: route(
    {
      method: 'get',
      path: '/api/files/{handle}',
      summary: "A file's name and size",
      access: { keys: ['call', 'chat', 'audit'] },
      params,
      reply: fileSchema,
    },
    async ({ caller, params }, { store }) => factsOf(await readableFile(store, caller, params.handle)),
  ),

  downloadFile: route(
    {
      method: 'get',
      path: '/api/files/{handle}/content',
      summary: "A file's bytes",
      access: { keys: ['audit'] },
      params,
      reply: { mediaType: 'application/octet-stream', description: 'The file' },
    },
    async ({ c, caller, params }, { store }) => {
      const file = await readableFile(store, caller, params.handle);
      return download(c, file.name, 'application/octet-stream', file.chunks());
    },
  ),
};

function factsOf({ handle, name, size, digest }: Attachment): FileFacts {
  return { handle, name, size, digest };
}

async function readableFile(store: Store, caller: Caller, handle: string): Promise<Attachment> {
  const owner = store.db.selectFrom('attachments').select('user_id').where('id', '=', handle);
  const file = readsOthers(caller) ? await owner.executeTakeFirst() : undefined;
  return openAttachment(store, file?.user_id ?? caller.user.id, handle);
}
