import { z } from 'zod';

const MAX_RULES = 100;
const MAX_CONDITION_LENGTH = 2000;

const names = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).min(1).optional().describe(description);

const ruleSchema = z.strictObject({
  name: z.string().trim().min(1).max(200).describe('The reason that cards and refusals give.'),
  object: z.string().min(1).optional().describe('Only changes to this object, whichever tool makes them.'),
  operations: z
    .array(z.enum(['create', 'update', 'delete', 'undelete']))
    .min(1)
    .optional()
    .describe('Only these operations on records.'),
  tools: names('Only calls of these tools.'),
  when: z
    .string()
    .max(MAX_CONDITION_LENGTH)
    .optional()
    .describe('A condition in CEL, such as new.Amount != null && new.Amount > 50000. Blank always holds.'),
  approval: z
    .enum(['automatic', 'requester', 'second-person', 'refuse'])
    .describe('Who approves. Of the rules that match, the strictest wins.'),
  approvers: z
    .strictObject({ groups: names('API names of public groups.'), permissionSets: names('Their API names.') })
    .optional()
    .describe('With second-person: that person must be in one of these. Blank is anyone but the requester.'),
});

export const approvalRulesSchema = z
  .array(ruleSchema)
  .max(MAX_RULES)
  .describe('Who approves which actions. Where no rule matches, the requester confirms.');

export type ApprovalRule = z.infer<typeof ruleSchema>;
