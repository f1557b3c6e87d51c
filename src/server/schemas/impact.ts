import { z } from '@hono/zod-openapi';
import type { AgentImpact } from '../../app/impact/agent-impact.ts';
import type { Lint } from '../../app/impact/lints.ts';
import type { ToolImpact } from '../../app/impact/tool-impact.ts';
import type { UnsavedImpact } from '../../app/impact/unsaved-impact.ts';
import type { Extract } from '../../files/extract.ts';
import { cardSchema, channel } from './calls.ts';
import { count, jsonObject, problemSchema, schemaOf, text } from './common.ts';
import { reportShape } from './definitions.ts';
import { contextRecord, offeredShape, provider, scope, withheld } from './tools.ts';
import { worstCaseSchema } from './worst-case.ts';

export const lints = z.array(
  schemaOf<Lint>('Lint', {
    rule: z.enum(['vague_description', 'overlap', 'bloated_schema', 'long_name']),
    tool: text,
    message: text,
    fix: text,
  }),
);

const toolShape = {
  ...offeredShape,
  scope,
  tokens: count,
  card: cardSchema.optional(),
  noCard: problemSchema.optional(),
};
const tool = schemaOf<ToolImpact>('ToolImpact', toolShape);

export const extract = schemaOf<Extract>('Extract', {
  name: text,
  format: z.enum(['csv', 'xlsx', 'pdf', 'docx']),
  text: text.nullable(),
  tables: z.array(
    z.object({
      sheet: text.nullable(),
      headers: z.array(text),
      rows: z.array(z.object({ line: count, cells: z.array(text) })),
    }),
  ),
});

export const agentImpactSchema = schemaOf<AgentImpact>('AgentImpact', {
  agent: text,
  username: text,
  channel,
  record: contextRecord,
  maxTools: count,
  maxToolIterations: count,
  provider,
  requestTools: z.array(jsonObject).describe('The tools of each model request, exactly'),
  tokens: count,
  estimated: z.boolean(),
  tools: z.array(tool),
  findable: z.array(z.object({ ...toolShape, reason: problemSchema })),
  withheld,
  lints,
  worstCase: worstCaseSchema,
  file: z.union([z.object({ extract }), z.object({ refusal: problemSchema })]).optional(),
});

export const unsavedImpactSchema = schemaOf<UnsavedImpact>('UnsavedImpact', {
  ...reportShape,
  tool: tool.optional(),
  requestTool: jsonObject.optional(),
  lints,
});
