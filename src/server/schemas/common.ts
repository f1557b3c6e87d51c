import { z } from '@hono/zod-openapi';
import type { Problem } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import type { Finding } from '../../definitions/findings.ts';

export type ShapeOf<T> = { [Key in keyof Required<T>]: z.ZodType<T[Key]> };

/** The schema of one of our own types. It stops compiling when the type gains a key, so the API's document stays true. */
export function schemaOf<T>(name: string, shape: ShapeOf<T>): z.ZodType<T> {
  return z.object(shape).openapi(name) as unknown as z.ZodType<T>;
}

export const text = z.string();
export const count = z.int();
export const time = z.iso.datetime();
export const json = z.any() as z.ZodType<Json>;
export const jsonObject: z.ZodType<JsonObject> = z.record(text, json);

/** PostgreSQL cannot hold a NUL, so none may reach a query. */
export const name = text
  .min(1)
  .max(255)
  .regex(/^[^\0]*$/, 'must not hold a NUL');
export const idParams = z.object({ id: name });
export const agentParams = z.object({ agent: name });
export const recordId = name.optional().describe('The context record');

export const flag = z.stringbool().optional().openapi({ type: 'boolean' });

export function pageSize(usual: number, most: number): z.ZodType<number, unknown> & z.ZodDefault {
  return z.coerce.number().int().min(1).max(most).default(usual);
}

export const page = { before: name.optional().describe('The last id of the previous page'), limit: pageSize(50, 500) };

export const problemSchema = schemaOf<Problem>('Problem', {
  code: text.describe("Stable: snake_case for Reins's own, and Salesforce's codes in capitals"),
  layer: z.enum(['input', 'agent', 'policy', 'salesforce', 'tool', 'model', 'reins']),
  message: text,
  next: text.optional().describe('What to do about it'),
});

export const findingSchema = schemaOf<Finding>('Finding', {
  file: text.optional(),
  line: count.optional(),
  definition: text.optional(),
  key: text,
  message: text,
  fix: text,
});

export const failureSchema = z
  .object({ error: problemSchema, errors: z.array(findingSchema).optional().describe('For invalid_definitions') })
  .openapi('Failure');
