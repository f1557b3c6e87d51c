import { z } from 'zod';
import { EFFECTS } from '../../core/plan.ts';
import { inputRule } from '../input-rules.ts';
import { agentforceConfig } from './agentforce.ts';

const invocableInput = inputRule.extend({
  object: z.string().min(1).optional().describe('The input is the id of a record of this object.'),
  hidden: z.boolean().optional().describe('Leaves an optional input out altogether.'),
});

/** The keys that Apex, Flow and prompt template tools have in common. */
export const invocableConfig = z.strictObject({
  inputs: z.record(z.string(), invocableInput).optional().describe('Narrows, describes, fixes or binds its inputs.'),
  otherInputs: z.literal('hidden').optional().describe('Leaves out every input that is not listed under inputs.'),
  effects: z.array(z.enum(EFFECTS)).optional().describe('What it can do. Undeclared counts as all of them.'),
  idempotencyKey: z.array(z.string()).min(1).optional().describe('The inputs that decide what is a repeat.'),
  card: z.string().min(1).optional().describe('Text for the approver, with {{input}} and {{input.Field}} filled in.'),
  agentforce: agentforceConfig.optional().describe('Kept for an export to Agentforce. It changes nothing in Reins.'),
});

export function apiName(description: string): z.ZodString {
  return z
    .string()
    .regex(/^[A-Za-z]\w*$/, 'must be an API name; write a namespace as ns__Name')
    .describe(description);
}

export type InvocableInputRule = z.infer<typeof invocableInput>;
export type InvocableConfig = z.infer<typeof invocableConfig> & { processesFile?: boolean | undefined };
