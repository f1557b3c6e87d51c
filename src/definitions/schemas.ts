import { z } from 'zod';
import { CHANNELS } from '../core/call.ts';
import type { Kind } from '../tools/kind.ts';
import { BUILT_INS } from '../tools/kinds.ts';
import { accessShape } from './access.ts';
import { approvalRulesSchema } from './approval-rules.ts';
import { budgetsSchema } from './budgets.ts';
import { BUILT_IN_KIND, CEILINGS, MAX_NAME_LENGTH } from './definition.ts';
import { untrustedSchema } from './untrusted.ts';

/** A description is paid for on every request. Longer guidance belongs in the agent's prompt. */
export const MAX_DESCRIPTION_LENGTH = 1024;

const name = z
  .string()
  .max(MAX_NAME_LENGTH, `may have at most ${MAX_NAME_LENGTH} characters, which leaves room for an MCP client's prefix`)
  .regex(/^[A-Za-z][\w-]*$/, 'must start with a letter and hold only letters, digits, _ and -');

const names = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).optional().describe(description);

function ceiling({ min, max, blank }: { min: number; max: number; blank: number }, description: string): z.ZodType {
  const error = `must be a whole number from ${min} to ${max}, or blank for ${blank}`;
  return z.int({ error }).min(min, error).max(max, error).optional().meta({ description, default: blank });
}

const placement = {
  tier: z
    .enum(['core', 'standard', 'on-demand'])
    .optional()
    .describe('core is always offered, standard while there is room, on-demand once the model finds it.'),
  scope: z
    .strictObject({
      channels: z.array(z.enum(CHANNELS)).optional().describe('The channels where it may appear.'),
      agents: names('The agents that may have it. This assigns it to none of them.'),
      objects: names('It appears only with a context record of one of these objects.'),
    })
    .optional()
    .describe('Where the tool may appear. An empty list limits nothing.'),
};

/** The keys that tools of every kind have. */
export const commonToolSchema = z.strictObject({
  tool: name.describe('The name that the model calls.'),
  kind: z.string().describe('What the tool runs. It cannot change later.'),
  description: z
    .string()
    .trim()
    .min(1)
    .max(MAX_DESCRIPTION_LENGTH)
    .describe('For the model: what the tool does, when to use it and what it does not do.'),
  category: z.enum(['read', 'action']).optional().describe('An action waits for approval. Some kinds lock this.'),
  ...placement,
});

/** A built-in needs no definition. One of this shape gives it a tier or a scope. */
export const builtInSchema = z.strictObject({
  tool: z.enum(BUILT_INS.map((tool) => tool.name)).describe('The built-in tool to place.'),
  kind: z.literal(BUILT_IN_KIND),
  ...placement,
});

export const agentSchema = z.strictObject({
  agent: name.describe('The name in commands and in its MCP address.'),
  prompt: z.string().optional().describe('Its instructions, which may hold merge fields.'),
  model: z
    .string()
    .regex(/^(anthropic|openai|compatible):\S+$/, 'must be anthropic:NAME, openai:NAME or compatible:NAME')
    .optional()
    .describe('Overrides REINS_MODEL.'),
  tools: names('All the tools that it has. Earlier ones are offered first when not all fit.'),
  audience: z
    .union(
      [
        z.literal('everyone'),
        z.strictObject({
          permissionSets: names('API names of permission sets.'),
          groups: names('API names of public groups.'),
          users: names('Usernames or ids.'),
        }),
      ],
      'must be everyone, blank for admins only, or lists under permissionSets, groups and users',
    )
    .optional()
    .describe('Who may use it besides admins.'),
  maxTools: ceiling(CEILINGS.maxTools, 'The most tools in one model request or tools/list.'),
  maxToolIterations: ceiling(CEILINGS.maxToolIterations, 'The most rounds of tool calls in one turn.'),
  recipients: z.enum(['any', 'context']).optional().describe('context lets it email only the context record.'),
  ...accessShape,
  budgets: budgetsSchema.optional(),
  approvalRules: approvalRulesSchema.optional(),
  untrusted: untrustedSchema.optional(),
});

/** The keys that a kind adds to the common ones. */
export function ownKeys(kind: Kind): string[] {
  return kind.config instanceof z.ZodObject ? Object.keys(kind.config.shape) : [];
}
