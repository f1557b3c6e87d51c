import { z } from '@hono/zod-openapi';
import { EXPORT_FORMATS, exportAudit } from '../../app/audit-export.ts';
import { ReinsError } from '../../core/errors.ts';
import { isId, longId } from '../../salesforce/ids.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { listCheckpoints, makeCheckpoint } from '../../store/audit-checkpoints.ts';
import { type AuditEntry, type AuditFilter, listAudit } from '../../store/audit-list.ts';
import type { Checkpoint } from '../../store/audit-signature.ts';
import { verifyAudit } from '../../store/audit-verify.ts';
import { download } from '../download.ts';
import { route } from '../route.ts';
import { count, flag, json, name, pageSize, schemaOf, text, time } from '../schemas/common.ts';

const entrySchema = schemaOf<AuditEntry>('AuditEntry', {
  seq: count,
  at: time,
  type: text,
  userId: text.nullable(),
  username: text.nullable(),
  agent: text.nullable(),
  tool: text.nullable(),
  callId: text.nullable(),
  payload: json.optional(),
});

const salesforceId = text.refine(isId, 'must be a Salesforce id').transform(longId).optional();
const moment = z.iso.datetime({ offset: true }).transform(Date.parse).optional();

const checkpointSchema = schemaOf<Checkpoint>('Checkpoint', {
  seq: count.min(1),
  hash: text,
  at: time,
  publicKey: text.describe('Ed25519, as SPKI in base64'),
  signature: text,
});

const verdictSchema = z.union([
  z.object({ intact: z.literal(true), entries: count, hash: text }),
  z.object({ intact: z.literal(false), entries: count, brokenAt: count, reason: text }),
]);

const filters = {
  userId: salesforceId,
  agent: name.optional(),
  tool: name.optional(),
  type: name.optional().describe('Such as call.approved'),
  callId: name.optional(),
  recordId: salesforceId.describe('The entries of actions on this record'),
  from: moment,
  to: moment,
  details: flag.describe('Add payloads: of your own entries, or of all with View All Data'),
};
const page = {
  before: z.coerce.number().int().min(1).optional().describe('The last seq of the previous page'),
  limit: pageSize(50, 1000),
};
const admins = { keys: ['audit', 'admin'], admin: true } as const;
const MEDIA_TYPES = { jsonl: 'application/jsonl', csv: 'text/csv' };

export const auditRoutes = {
  listAudit: route(
    {
      method: 'get',
      path: '/api/audit',
      summary: "Who did what, newest first: your own entries or, for admins and with View All Data, everyone's",
      access: { keys: ['audit'] },
      query: z.strictObject({ ...filters, ...page }),
      reply: z.array(entrySchema),
    },
    ({ caller, query }, { store }) => listAudit(store, { ...query, ...limitsFor(caller.user, query) }),
  ),

  exportAudit: route(
    {
      method: 'get',
      path: '/api/audit/export',
      summary: 'The entries that you may list, as one file, oldest first',
      access: { keys: ['audit'] },
      query: z.strictObject({ ...filters, format: z.enum(EXPORT_FORMATS).default('jsonl') }),
      reply: { mediaType: MEDIA_TYPES.jsonl, description: 'JSON Lines or, with format=csv, CSV' },
    },
    ({ c, caller, query: { format, ...query } }, { store }) => {
      const text = exportAudit(store, format, { ...query, ...limitsFor(caller.user, query) });
      return download(c, `audit.${format}`, `${MEDIA_TYPES[format]}; charset=utf-8`, text);
    },
  ),

  listCheckpoints: route(
    {
      method: 'get',
      path: '/api/audit/checkpoints',
      summary: 'Signed checkpoints of the audit, newest first, to keep elsewhere',
      access: admins,
      query: z.strictObject(page),
      reply: z.array(checkpointSchema),
    },
    ({ query }, { store }) => listCheckpoints(store, query),
  ),

  makeCheckpoint: route(
    {
      method: 'post',
      path: '/api/audit/checkpoints',
      summary: 'Sign the audit as it stands',
      access: admins,
      reply: checkpointSchema,
    },
    (_, { store, secrets }) => makeCheckpoint(store, secrets),
  ),

  verifyAudit: route(
    {
      method: 'post',
      path: '/api/audit/verify',
      summary: 'Check the hash chain against the given checkpoints, or else against the stored ones',
      access: admins,
      body: z.strictObject({ checkpoints: z.array(checkpointSchema).min(1).optional(), publicKey: name.optional() }),
      reply: verdictSchema,
    },
    async ({ body: { checkpoints, publicKey } }, { store }) =>
      verifyAudit(store, { checkpoints: checkpoints ?? (await listCheckpoints(store)), publicKey }),
  ),
};

/** Whose entries, and whose payloads, this user gets. */
function limitsFor(user: OrgUser, asked: AuditFilter & { details?: boolean | undefined }): AuditFilter {
  // Which records someone touched is content too, so an admin without View All Data searches only their own.
  const seesAll = user.viewAllData || (user.admin && asked.recordId === undefined);
  if (!seesAll && (asked.userId ?? user.id) !== user.id) {
    const message = "Reading other people's entries takes View All Data.";
    throw new ReinsError('policy', 'not_permitted', message, 'List your own.');
  }
  return { ...(!seesAll && { userId: user.id }), reader: asked.details ? user : undefined };
}
