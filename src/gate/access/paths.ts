import { fieldOf, findField, lookupOf, nameFieldOf } from '../../salesforce/fields.ts';
import { type OrgReader, type OrgRecord, undefinedIfRefused } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import { type OpenObject, outsideAccess, type Policy } from './policy.ts';

const MAX_PARENT_LEVELS = 5;

/** How to tell the parents behind one lookup that are open from those that are not. */
export interface Fence {
  /** The parent's fields that `passes` reads. */
  fields: string[];
  passes(parent: OrgRecord): boolean;
  /** A condition on the query's own object, true when the parent is open or there is none. */
  soql(): string;
}

/** A field that an agent may name, and the way there. */
export interface OpenPath {
  /** In the org's casing, as is `field`. */
  text: string;
  hops: { relationship: string; fence?: Fence | undefined }[];
  field: string;
  masked: boolean;
}

/** Follows a path such as `account.owner.name`, and refuses at the first step that is closed. */
export async function followPath(policy: Policy, org: OrgReader, start: OpenObject, path: string): Promise<OpenPath> {
  const names = path.split('.');
  const last = names.pop() ?? '';
  if (names.length > MAX_PARENT_LEVELS) {
    throw outsideAccess(`A path can go through ${MAX_PARENT_LEVELS} relationships.`, 'Read the record by itself.');
  }
  const hops: OpenPath['hops'] = [];
  let [object, prefix] = [start, ''];
  for (const [index, name] of names.entries()) {
    const lookup = lookupOf(object.describe, name);
    const relationship = String(lookup.relationshipName);
    const noParent = `${prefix}${lookup.name} = null`;
    prefix += `${relationship}.`;
    if (lookup.referenceTo.length > 1) {
      if (index < names.length - 1) {
        throw outsideAccess(`This agent cannot follow a path beyond ${relationship}.`, 'Read that record by itself.');
      }
      const { field, fence } = await behindPolymorphic(policy, org, lookup.referenceTo, last, { prefix, noParent });
      return { text: prefix + field, hops: [...hops, { relationship, fence }], field, masked: false };
    }
    object = await policy.readable(org, String(lookup.referenceTo[0]));
    hops.push({ relationship, fence: fenceOf(object, { prefix, noParent }) });
  }
  const field = fieldOf(object.describe, last).name;
  return { text: prefix + field, hops, field, masked: object.masked.has(field) };
}

interface Place {
  prefix: string;
  noParent: string;
}

function fenceOf(parent: OpenObject, { prefix, noParent }: Place): Fence | undefined {
  const rule = parent.rowRule();
  return rule && { fields: rule.fields, passes: rule.matches, soql: () => `(${noParent} OR ${rule.toSoql(prefix)})` };
}

/**
 * Salesforce offers too few fields behind such a lookup to apply a row rule. So a parent shows only if all the records
 * of its object are open, and the field is too.
 */
async function behindPolymorphic(
  policy: Policy,
  org: OrgReader,
  targets: string[],
  name: string,
  { prefix, noParent }: Place,
): Promise<{ field: string; fence?: Fence }> {
  // These two tell only what the lookup's own value does.
  const plain = ['Id', 'Type'].find((each) => each.toLowerCase() === name.toLowerCase());
  if (plain) return { field: plain };
  const readable = targets.filter((target) => policy.allows('read', target));
  const objects = await Promise.all(readable.map((target) => policy.object(org, target).catch(undefinedIfRefused)));
  const known = objects.filter((object) => object !== undefined);
  const isName = name.toLowerCase() === 'name';
  const field = isName ? 'Name' : known.map(({ describe }) => findField(describe, name)).find(Boolean)?.name;
  if (!field) throw outsideAccess(`There is no field ${prefix}${name.slice(0, 100)} for this agent.`, 'Leave it out.');
  const open = known
    .filter((object) => {
      const own = isName ? nameFieldOf(object.describe) : findField(object.describe, field);
      return !object.rowRule() && (!object.hidesFields || (own && !object.masked.has(own.name)));
    })
    .map(({ describe }) => describe);
  if (open.length === targets.length) return { field };
  const types = open.map((object) => quote(object.name)).join(',');
  return {
    field,
    fence: {
      fields: ['Id'],
      passes: ({ Id }) => open.some(({ keyPrefix }) => keyPrefix !== null && String(Id).startsWith(keyPrefix)),
      soql: () => (types ? `(${noParent} OR ${prefix}Type IN (${types}))` : `(${noParent})`),
    },
  };
}
