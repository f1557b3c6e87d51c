import { z } from '@hono/zod-openapi';
import { ReinsError } from '../../core/errors.ts';
import { isId, longId } from '../../salesforce/ids.ts';
import { type AuditEntry, listAudit } from '../../store/audit-list.ts';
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

export const auditRoutes = {
  listAudit: route(
    {
      method: 'get',
      path: '/api/audit',
      summary: "Who did what, newest first: your own entries or, for admins and with View All Data, everyone's",
      access: { keys: ['audit'] },
      query: z.strictObject({
        userId: salesforceId,
        agent: name.optional(),
        tool: name.optional(),
        type: name.optional().describe('Such as call.approved'),
        callId: name.optional(),
        recordId: salesforceId.describe('The entries of actions on this record'),
        from: moment,
        to: moment,
        details: flag.describe('Add payloads: of your own entries, or of all with View All Data'),
        before: z.coerce.number().int().min(1).optional().describe('The last seq of the previous page'),
        limit: pageSize(50, 1000),
      }),
      reply: z.array(entrySchema),
    },
    ({ caller: { user }, query: { details, ...filter } }, { store }) => {
      // Which records someone touched is content too, so an admin without View All Data searches only their own.
      const seesAll = user.viewAllData || (user.admin && filter.recordId === undefined);
      if (!seesAll && (filter.userId ?? user.id) !== user.id) {
        const message = "Reading other people's entries takes View All Data.";
        throw new ReinsError('policy', 'not_permitted', message, 'List your own.');
      }
      return listAudit(store, { ...filter, ...(!seesAll && { userId: user.id }), reader: details ? user : undefined });
    },
  ),
};
