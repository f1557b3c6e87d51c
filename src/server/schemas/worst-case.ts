import { z } from '@hono/zod-openapi';
import { GRANT_OPERATIONS, type Grant } from '../../app/impact/grants.ts';
import type { WorstCase } from '../../app/impact/worst-case.ts';
import { EFFECTS } from '../../core/plan.ts';
import { approvalRulesSchema } from '../../definitions/approval-rules.ts';
import { budgetsSchema } from '../../definitions/budgets.ts';
import { untrustedSchema } from '../../definitions/untrusted.ts';
import { count, problemSchema, schemaOf, text } from './common.ts';

const texts = z.array(text);
const effects = z.array(z.enum(EFFECTS));

const grant = schemaOf<Grant>('Grant', {
  object: text.describe('* is any object'),
  operation: z.enum(GRANT_OPERATIONS),
  fields: texts.optional().describe('All of them when absent'),
  masked: texts,
  where: texts,
  through: texts,
});

export const worstCaseSchema = schemaOf<WorstCase>('WorstCase', {
  narrowed: z.boolean(),
  grants: z.array(grant),
  sends: z.array(z.object({ tool: text, effects })),
  imports: z.array(z.object({ tool: text, maxRows: count })),
  opaque: z.array(
    z.object({
      tool: text,
      category: z.enum(['read', 'action']),
      effects,
      systemMode: z.enum(['yes', 'no', 'unknown']).optional(),
      digest: text,
    }),
  ),
  unknown: z.array(z.object({ tool: text, reason: problemSchema, digest: text })),
  audience: z.union([z.literal('everyone'), z.object({ permissionSets: texts, groups: texts, users: texts })]),
  recipients: z.enum(['any', 'context']),
  budgets: budgetsSchema.extend({ rowsReadPerDay: count, recordsWrittenPerDay: count, sendsPerDay: count }),
  approvalRules: approvalRulesSchema,
  untrusted: untrustedSchema,
});
