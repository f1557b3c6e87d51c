import { z } from 'zod';
import { digestOf, type JsonObject } from '../../core/json.ts';

/** A tool as its server describes it. */
export interface RemoteTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export const serverName = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,47}$/, 'must start with a letter, and hold up to 48 letters, digits, _ and -');

export const remoteTool = z.strictObject({
  name: z.string().min(1).max(128),
  description: z.string(),
  inputSchema: z.record(z.string(), z.any()),
}) satisfies z.ZodType<RemoteTool>;

export function digestOfTool({ name, description, inputSchema }: RemoteTool): string {
  return digestOf({ name, description, inputSchema });
}
