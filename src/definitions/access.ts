import { z } from 'zod';
import type { Reach } from '../tools/kind.ts';

const ACCESS_OPERATIONS = ['read', 'create', 'update', 'delete'] as const;
export type AccessOperation = (typeof ACCESS_OPERATIONS)[number];

/** The one tool that access narrows in part: listed under `beyondAccess`, it may match on hidden fields. */
export const SEARCH_TOOL = 'search_records';

/** What an agent may do with one object. Names are in any letter case. */
export interface ObjectAccess {
  operations: AccessOperation[];
  /** All of them when absent. `Id` and the masked ones need not be listed. */
  fields?: string[];
  masked?: string[];
  where?: string;
}

/** By object. One that is not listed is closed. */
export type Access = Record<string, ObjectAccess>;

const apiName = z.string().regex(/^[A-Za-z]\w*$/, 'Write an API name, with no dots or spaces');

const objectAccess = z.strictObject({
  operations: z
    .array(z.enum(ACCESS_OPERATIONS))
    .min(1)
    .refine(
      (operations) => operations.includes('read') || operations.every((operation) => operation === 'create'),
      'Add read: a record must be read before it can be updated or deleted',
    )
    .describe('What the agent may do with its records.'),
  fields: z.array(apiName).optional().describe('The fields that it may read and write. Blank is all of them.'),
  masked: z
    .array(apiName.refine((name) => name.toLowerCase() !== 'id', 'Remove Id, which cannot be masked'))
    .optional()
    .describe('Fields that it may write and that cards show, but whose values the model never sees.'),
  where: z.string().trim().min(1).optional().describe('Only records that match exist for the agent.'),
});

/** The keys that narrow an agent to less than its user may do. */
export const accessShape = {
  access: z
    .record(apiName, objectAccess)
    .optional()
    .describe('Narrows the agent by object, operation, field and row. Objects that are not listed are closed.'),
  beyondAccess: z
    .array(z.string().min(1))
    .optional()
    .describe('Tools that access cannot narrow, and that the agent may use all the same.'),
};

export function accessTo(access: Access, object: string): ObjectAccess | undefined {
  const wanted = object.toLowerCase();
  return Object.entries(access).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

export function lists(names: readonly string[] | undefined, name: string): boolean {
  const wanted = name.toLowerCase();
  return names?.some((each) => each.toLowerCase() === wanted) ?? false;
}

export function hidesFields({ fields, masked = [] }: ObjectAccess): boolean {
  return fields !== undefined || masked.length > 0;
}

/** Why a tool could never do its work under this access, if that is so. */
export function missingOperation(access: Access, { objects }: Reach): string | undefined {
  for (const { object, operations } of objects) {
    const rules = object === '*' ? Object.values(access) : [accessTo(access, object)];
    const allowed: string[] = rules.flatMap((rule) => rule?.operations ?? []);
    if (operations.some((operation) => allowed.includes(operation))) continue;
    return `It may not ${operations.join(' or ')} ${object === '*' ? 'any' : object} records.`;
  }
  return undefined;
}
