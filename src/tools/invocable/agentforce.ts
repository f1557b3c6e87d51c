import { z } from 'zod';

/** A function's input or output schema, in Salesforce's own dialect. Keys that Reins does not read are kept. */
export const functionSchema = z.looseObject({
  required: z.array(z.string()).optional(),
  properties: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
});

/** The name by which a planner refers to one of a function's inputs or outputs. */
export const mappingAttribute = z.object({
  description: z.string().optional(),
  label: z.string(),
  name: z.string(),
  parameterName: z.string(),
  parameterType: z.string(),
});

/** What only Agentforce reads. An import keeps it, so that an export can give the same function back. */
export const agentforceConfig = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z]\w{0,119}$/, 'must be an API name')
    .optional()
    .describe("The function's API name, when it is not the tool's."),
  label: z.string().optional(),
  description: z.string().optional().describe("The whole description, when the tool's had to be cut."),
  showProgress: z.boolean().optional(),
  progressMessage: z.string().optional(),
  mappingAttributes: z.array(mappingAttribute).optional(),
  input: functionSchema.optional(),
  output: functionSchema.optional(),
});

export type FunctionSchema = z.infer<typeof functionSchema>;
export type SchemaProperty = NonNullable<FunctionSchema['properties']>[string];
