import { z } from 'zod';
import { MAX_RECORDS } from '../changes/rows.ts';
import { inputRule } from '../input-rules.ts';

export const config = z
  .strictObject({
    object: z.string().min(1).describe('The API name of the object.'),
    operation: z.enum(['create', 'update', 'delete']),
    fields: z
      .record(z.string(), inputRule)
      .optional()
      .describe('The fields that it writes. Each is an input under its API name, unless "value" fixes it.'),
    record: z.literal('context').optional().describe('Changes the context record, so that the model passes no id.'),
    where: z.string().min(1).optional().describe('Only records that satisfy this may be changed.'),
    maxRecords: z.int().min(1).max(MAX_RECORDS).optional().describe('Above 1, the model passes a list of records.'),
  })
  .superRefine(({ operation, fields = {}, record, maxRecords = 1 }, context) => {
    const fault = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    const hasFields = Object.keys(fields).length > 0;
    if (operation === 'delete' && hasFields) fault('fields', 'A delete writes no fields.');
    if (operation !== 'delete' && !hasFields) fault('fields', `List the fields that the ${operation} may write.`);
    if (record && operation === 'create') {
      fault(
        'record',
        'A create has no record to change. To link it to the context record, fix a lookup to :record.id.',
      );
    }
    if (record && maxRecords > 1) fault('maxRecords', 'There is only one context record.');
  });

export type RecordActionConfig = z.infer<typeof config>;
