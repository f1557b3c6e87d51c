import { z } from '@hono/zod-openapi';
import { isRequiredOnCreate, picklistValuesOf } from '../../salesforce/fields.ts';
import type { FieldDescribe } from '../../salesforce/org.ts';
import { describeAction, listActions } from '../../tools/invocable/executor.ts';
import { nameOf } from '../../tools/invocable/inputs.ts';
import { route } from '../route.ts';
import { name, text } from '../schemas/common.ts';

// What the Tool Builder's pickers are fed with, as the signed-in admin sees it.

const reading = { method: 'get', access: { keys: ['admin'], admin: true } } as const;

const FAMILIES = { 'apex-class': 'apex', flow: 'flow', 'prompt-template': 'generatePromptResponse' } as const;
const kind = z.enum(['apex-class', 'flow', 'prompt-template']);
const labelled = z.object({ name: text, label: text });
const field = labelled.extend({
  type: text,
  writable: z.boolean(),
  required: z.boolean().describe('For a new record'),
  relationship: text.optional(),
  parents: z.array(text),
  choices: z.array(text),
});

export const orgRoutes = {
  listObjects: route(
    {
      ...reading,
      path: '/api/org/objects',
      summary: 'The objects that can be queried',
      reply: z.array(labelled.extend({ writable: z.boolean() })),
    },
    async ({ caller }) =>
      (await caller.org.listObjects())
        .filter(({ queryable }) => queryable)
        .map(({ name, label, ...may }) => ({
          name,
          label,
          writable: may.createable || may.updateable || may.deletable,
        })),
  ),

  describeObject: route(
    {
      ...reading,
      path: '/api/org/objects/{object}',
      summary: "An object's fields and child relationships",
      params: z.object({ object: name }),
      reply: labelled.extend({ fields: z.array(field), children: z.array(z.object({ name: text, object: text })) }),
    },
    async ({ caller, params }) => {
      const { name, label, fields, childRelationships } = await caller.org.describe(params.object);
      const children = childRelationships.flatMap(({ relationshipName, childSObject }) =>
        relationshipName ? { name: relationshipName, object: childSObject } : [],
      );
      return { name, label, fields: fields.map(toField), children };
    },
  ),

  listActions: route(
    {
      ...reading,
      path: '/api/org/actions/{kind}',
      summary: 'The invocable classes, the autolaunched Flows or the prompt templates',
      params: z.object({ kind }),
      reply: z.array(labelled),
    },
    async ({ caller, params }) =>
      (await listActions(caller.org, FAMILIES[params.kind])).map(({ name, label }) => ({ name, label: label || name })),
  ),

  describeAction: route(
    {
      ...reading,
      path: '/api/org/actions/{kind}/{name}',
      summary: 'The inputs and outputs of a class, Flow or prompt template',
      params: z.object({ kind, name: name.regex(/^\w+$/) }),
      reply: z.object({
        inputs: z.array(z.object({ name: text, type: text, required: z.boolean(), description: text })),
        outputs: z.array(text),
      }),
    },
    async ({ caller, params: { kind, name } }) => {
      const { inputs, outputs = [] } = await describeAction(caller.org, { family: FAMILIES[kind], noun: kind, name });
      return {
        inputs: inputs.map((input) => ({
          name: nameOf(input),
          type: (input.type ?? 'object').toLowerCase(),
          required: input.required === true,
          description: input.description ?? '',
        })),
        outputs: outputs.map((output) => output.name),
      };
    },
  ),
};

function toField(described: FieldDescribe): z.infer<typeof field> {
  const { name, label, type, createable, updateable, relationshipName, referenceTo } = described;
  return {
    name,
    label,
    type,
    writable: createable || updateable,
    required: isRequiredOnCreate(described),
    relationship: relationshipName ?? undefined,
    parents: referenceTo,
    choices: picklistValuesOf(described),
  };
}
