import { z } from '@hono/zod-openapi';
import type { OfferedTool } from '../../gate/requests.ts';
import type { InputSchema, Reach } from '../../tools/kind.ts';
import { category, channel, effects, OPERATIONS } from './calls.ts';
import { jsonObject, problemSchema, type ShapeOf, schemaOf, text } from './common.ts';

export const tier = z.enum(['core', 'standard', 'on-demand']);
export const scope = z.object({ channels: z.array(channel), agents: z.array(text), objects: z.array(text) });
export const provider = z.enum(['anthropic', 'openai', 'compatible']);
export const inputSchema = jsonObject.describe('A JSON Schema') as z.ZodType<InputSchema>;
export const contextRecord = z.object({ id: text, object: text }).optional();
export const withheld = z.array(z.object({ tool: text, reason: problemSchema }));

const reach = schemaOf<Reach>('Reach', {
  objects: z.array(
    z.object({ object: text, operations: z.array(z.enum(['read', ...OPERATIONS])), fields: z.array(text).optional() }),
  ),
  effects,
  opaque: z.boolean().optional(),
  systemMode: z.enum(['yes', 'no', 'unknown']).optional(),
});

export const offeredShape: ShapeOf<OfferedTool> = {
  name: text,
  description: text,
  inputSchema,
  category,
  kind: text,
  tier,
  reach,
};

export const offeredToolSchema = schemaOf<OfferedTool>('OfferedTool', offeredShape);
