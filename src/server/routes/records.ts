import { z } from '@hono/zod-openapi';
import { type PresentRecord, presentRecords } from '../../app/present-records.ts';
import { ReinsError } from '../../core/errors.ts';
import { nameFieldOf } from '../../salesforce/fields.ts';
import { objectOfId } from '../../salesforce/ids.ts';
import { readRecords } from '../../salesforce/records.ts';
import { route } from '../route.ts';
import { idParams, schemaOf, text } from '../schemas/common.ts';
import { readableCall } from './calls.ts';

/** These read with the person's own access and through no agent, so no key may use them. */
const forPeople = { method: 'get', access: { keys: [] }, params: idParams } as const;

const value = z.union([text, z.number(), z.boolean(), z.null()]);

export const recordRoutes = {
  getRecordName: route(
    {
      ...forPeople,
      path: '/api/records/{id}',
      summary: 'What a record is called',
      reply: z.object({ objectLabel: text, name: text }),
    },
    async ({ caller: { org }, params: { id } }) => {
      const object = await org.describe((await objectOfId(org, id)).name);
      const field = nameFieldOf(object)?.name ?? 'Id';
      const [record] = await readRecords(org, { object: object.name, fields: [field], values: [id] });
      if (record) return { objectLabel: object.label, name: String(record[field] ?? id) };
      const message = `No ${object.label} ${id} exists, or you cannot see it.`;
      throw new ReinsError('salesforce', 'record_not_found', message, 'Check the link.');
    },
  ),

  getPresentRecords: route(
    {
      ...forPeople,
      path: '/api/calls/{id}/present',
      summary:
        "For each change on a call's card, its record as it is now. For a create, the most alike of the new ones",
      reply: z.array(schemaOf<PresentRecord>('PresentRecord', { id: text, values: z.record(text, value) }).nullable()),
    },
    async ({ caller, params }, { gate }) => presentRecords(caller.org, await readableCall(gate, caller, params.id)),
  ),
};
