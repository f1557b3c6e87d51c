import { z } from '@hono/zod-openapi';
import type { Proposal } from '../../app/generator/generate.ts';
import { GENERATED_KINDS } from '../../app/generator/proposal.ts';
import { lint } from '../../app/impact/lints.ts';
import { meterFor, wireTool } from '../../app/impact/tool-impact.ts';
import { defaultModelName } from '../../app/models.ts';
import { tryTool } from '../../app/try-tool.ts';
import { openAttachment } from '../../store/attachments.ts';
import { KINDS } from '../../tools/kinds.ts';
import { templateConfig } from '../../tools/soql-template/config.ts';
import { route } from '../route.ts';
import { callSchema, cardSchema, category } from '../schemas/calls.ts';
import { count, findingSchema, json, jsonObject, name, recordId, schemaOf, text } from '../schemas/common.ts';
import { draft } from '../schemas/definitions.ts';
import { extract, lints } from '../schemas/impact.ts';
import { inputSchema, offeredShape } from '../schemas/tools.ts';

const access = { keys: ['admin'], admin: true } as const;
const posting = { method: 'post', access } as const;
const handle = name.describe('The handle of a sample file');

const proposalSchema = schemaOf<Proposal>('Proposal', {
  definition: jsonObject,
  unmapped: z.array(text).optional(),
  apex: z.object({ inputSchema, receives: json, files: z.array(z.object({ name: text, text })) }).optional(),
  model: text.optional().describe('Absent when no model is configured, and all was derived'),
  rowsSent: count,
  repaired: z.array(text),
  errors: z.array(findingSchema),
  drafts: z.array(findingSchema),
});

export const builderRoutes = {
  listKinds: route(
    {
      method: 'get',
      path: '/api/builder/kinds',
      summary: 'The kinds of tool, each with its default category and why that is locked',
      access,
      reply: z.array(z.object({ name: text, default: category, lock: text.optional() })),
    },
    () => KINDS.map(({ name, category }) => ({ name, ...category })),
  ),

  checkTemplate: route(
    {
      ...posting,
      path: '/api/builder/template',
      summary: "A SOQL template's input schema, or its mistakes with their offsets",
      body: templateConfig,
      reply: z.object({
        inputSchema: inputSchema.optional(),
        errors: z.array(z.object({ message: text, next: text.optional(), start: count, end: count })),
      }),
    },
    async ({ caller, body }) => (await import('../../tools/soql-template/template.ts')).checkTemplate(body, caller.org),
  ),

  measureTool: route(
    {
      ...posting,
      path: '/api/builder/measure',
      summary: 'A name, description and schema as the default model gets them. The org is not asked',
      body: z.strictObject({
        name: text,
        description: text,
        inputSchema: z.looseObject({ type: z.literal('object'), properties: z.record(text, jsonObject) }),
        category,
        kind: text,
        tier: offeredShape.tier,
      }),
      reply: z.object({ requestTool: jsonObject.optional(), tokens: count, lints }),
    },
    async ({ body }, services) => {
      const { provider, count } = await meterFor(await defaultModelName(services, services.env));
      const tool = { ...body, inputSchema: inputSchema.parse(body.inputSchema), reach: { objects: [], effects: [] } };
      const requestTool = wireTool(provider, tool);
      return { requestTool, tokens: count(requestTool), lints: lint([tool], count, 'reins', []) };
    },
  ),

  extractSample: route(
    {
      ...posting,
      path: '/api/builder/extract',
      summary: 'What a class that processes files would receive of this one',
      body: z.strictObject({ file: handle }),
      reply: extract,
    },
    async ({ caller, body }, { store }) =>
      (await import('../../files/extract.ts')).extractFile(await openAttachment(store, caller.user.id, body.file)),
  ),

  tryTool: route(
    {
      ...posting,
      // A read shows records, which a key that only manages definitions may not see.
      access: { keys: [], admin: true },
      path: '/api/builder/try',
      summary: "Run an unsaved read through the gate, or draw an unsaved action's card without sending it",
      body: z.strictObject({ definition: draft, args: z.record(text, z.unknown()), recordId }),
      reply: z.object({ call: callSchema.optional(), card: cardSchema.optional() }),
    },
    ({ caller, body }, { gate }) => tryTool(gate, { ...body, userId: caller.user.id }),
  ),

  generateTool: route(
    {
      ...posting,
      path: '/api/builder/generate',
      summary: 'Propose a tool, checked against the org. Nothing is saved',
      body: z.strictObject({
        kind: z.enum(GENERATED_KINDS),
        description: text.trim().min(1).max(4000).optional(),
        query: text.trim().min(1).max(100_000).optional(),
        object: name.optional(),
        class: name.optional(),
        file: handle.optional(),
      }),
      reply: proposalSchema,
    },
    async ({ c, caller: { user, org }, body }, { store, models }) => {
      const file = body.file === undefined ? undefined : await openAttachment(store, user.id, body.file);
      const { generate } = await import('../../app/generator/generate.ts');
      return generate({ ...body, file }, { store, org, models, signal: c.req.raw.signal });
    },
  ),
};
