import { type AccessOperation, accessTo, hidesFields, lists } from '../../definitions/access.ts';
import type { Agent } from '../../definitions/catalog.ts';
import { type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';

/** `refer` is naming a record on a card or writing to it, and `submit` is sending it into an approval process. */
export const GRANT_OPERATIONS = ['read', 'refer', 'create', 'update', 'delete', 'undelete', 'submit'] as const;

/** One thing that an agent can do to the records of one object. */
export interface Grant {
  /** `*` is any object that its user can reach. */
  object: string;
  operation: (typeof GRANT_OPERATIONS)[number];
  /** All of them when absent. */
  fields?: string[];
  /** Fields whose values the model does not see. */
  masked: string[];
  /** The conditions that a record must meet, all of them. */
  where: string[];
  /** The tools that do it, or `prompt` for merge fields. */
  through: string[];
}

const NEEDS: Record<Grant['operation'], AccessOperation> = {
  read: 'read',
  refer: 'read',
  create: 'create',
  update: 'update',
  delete: 'delete',
  undelete: 'delete',
  submit: 'update',
};

/** What is left of a tool's grant under the agent's access. `narrowed` tells exactly which fields that leaves. */
export async function withinAccess({ access }: Agent, grant: Grant, narrowed?: OrgReader): Promise<Grant[]> {
  if (!access) return [grant];
  const objects = grant.object === '*' ? Object.keys(access) : [grant.object];
  const each = objects.map(async (name): Promise<Grant[]> => {
    const rule = accessTo(access, name);
    if (!rule?.operations.includes(NEEDS[grant.operation])) return [];
    const where = [...grant.where, ...(rule.where ? [rule.where] : [])];
    if (!hidesFields(rule) || grant.operation === 'delete') return [{ ...grant, object: name, where }];
    const described = await narrowed?.describe(name).catch(undefinedIfRefused);
    const shown =
      described?.fields.map((field) => field.name) ?? (rule.fields && [...rule.fields, ...(rule.masked ?? [])]);
    const wanted = (field: string): boolean => !grant.fields || lists(grant.fields, field);
    const fields = shown?.filter(wanted) ?? grant.fields;
    const masked = described?.fields.flatMap((field) => (field.masked ? field.name : [])) ?? rule.masked ?? [];
    return [{ ...grant, object: name, ...(fields && { fields }), masked: masked.filter(wanted), where }];
  });
  return (await Promise.all(each)).flat();
}

/** One grant for each object, operation and set of rows. */
export function merged(grants: Grant[]): Grant[] {
  const byKey = new Map<string, Grant>();
  const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])];
  for (const grant of grants) {
    const key = JSON.stringify([grant.object.toLowerCase(), GRANT_OPERATIONS.indexOf(grant.operation), grant.where]);
    const { fields, ...known } = byKey.get(key) ?? grant;
    byKey.set(key, {
      ...known,
      ...(fields && grant.fields && { fields: union(fields, grant.fields) }),
      masked: union(known.masked, grant.masked),
      through: union(known.through, grant.through),
    });
  }
  return [...byKey].sort(([a], [b]) => a.localeCompare(b)).map(([, grant]) => grant);
}

/** Such as `update Status of Case where OwnerId = :user.id`. */
export function describeGrant({ object, operation, fields, masked, where }: Grant): string {
  const verb = { refer: 'refer to', submit: 'submit for approval' }[operation as string] ?? operation;
  const records = object === '*' ? 'any object' : object;
  const names = fields?.map((field) => (lists(masked, field) ? `${field} (masked)` : field)).join(', ');
  const all = masked.length > 0 ? `all fields (${masked.join(', ')} masked)` : 'all fields';
  const hasFields = operation === 'read' || operation === 'create' || operation === 'update';
  const rows = where.length > 1 ? where.map((each) => `(${each})`).join(' AND ') : where[0];
  return `${verb} ${records}${rows ? ` where ${rows}` : ''}${hasFields ? `: ${names ?? all}` : ''}`;
}
