import { z } from 'zod';
import { MATCHES } from '../../salesforce/soql/literals.ts';

const input = z.strictObject({
  description: z.string().optional().describe('What the model is told about this input.'),
  optional: z.boolean().optional().describe('When the input is absent, its condition is dropped.'),
  match: z.enum(MATCHES).optional().describe('How a LIKE input is matched. The default is contains.'),
});

export const templateConfig = z.strictObject({
  query: z.string().min(1).describe('One SELECT statement, with :name wherever the model supplies a value.'),
  inputs: z.record(z.string(), input).optional().describe('Settings for placeholders. Their types come from the org.'),
  maxRows: z.int().min(1).max(2000).optional().describe('Rows on one page of the result. The default is 50.'),
});

export type TemplateConfig = z.infer<typeof templateConfig>;
