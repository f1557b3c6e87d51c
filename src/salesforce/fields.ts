import { ReinsError } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import { suggest } from '../core/nearest.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from './org.ts';

const MAX_PARENT_LEVELS = 5;

const indexes = new WeakMap<ObjectDescribe, Map<string, FieldDescribe>>();

/** Takes the name in any letter case, as Salesforce does. */
export function findField(object: ObjectDescribe, name: string): FieldDescribe | undefined {
  let index = indexes.get(object);
  if (!index) {
    index = new Map(object.fields.map((field) => [field.name.toLowerCase(), field]));
    indexes.set(object, index);
  }
  return index.get(name.toLowerCase());
}

/** Like `findField`, but refuses an unknown or hidden field with the nearest names. */
export function fieldOf(object: ObjectDescribe, name: string): FieldDescribe {
  const field = findField(object, name);
  if (field) return field;
  const labelled = object.fields.filter(({ label }) => label.toLowerCase() === name.toLowerCase());
  const names = (labelled.length > 0 ? labelled : object.fields).map((each) => each.name);
  throw unknown('field', object, name, names, labelled.length > 0 ? `Did you mean ${names.join(', ')}?` : undefined);
}

/** The lookup field behind a relationship name, such as `AccountId` for `Account`. */
export function lookupOf(object: ObjectDescribe, relationship: string): FieldDescribe {
  const wanted = relationship.toLowerCase();
  const lookup = object.fields.find(({ relationshipName }) => relationshipName?.toLowerCase() === wanted);
  if (lookup) return lookup;
  throw unknown('relationship', object, relationship, relationshipNames(object.fields));
}

export function childRelationshipOf(
  object: ObjectDescribe,
  name: string,
): ObjectDescribe['childRelationships'][number] {
  const wanted = name.toLowerCase();
  const child = object.childRelationships.find(({ relationshipName }) => relationshipName?.toLowerCase() === wanted);
  if (child) return child;
  throw unknown('relationship', object, name, relationshipNames(object.childRelationships));
}

function relationshipNames(relations: { relationshipName: string | null }[]): string[] {
  return relations.flatMap(({ relationshipName }) => relationshipName ?? []);
}

function unknown(what: string, object: ObjectDescribe, name: string, choices: string[], next?: string): ReinsError {
  return new ReinsError(
    'input',
    `unknown_${what}`,
    `${object.name} has no ${what} ${name.slice(0, 100)}, or this user cannot see it.`,
    next ?? suggest(name, choices, `Use the API name of a ${what} of ${object.name}.`),
  );
}

export interface ResolvedPath {
  /** In the org's own casing. */
  path: string;
  field: FieldDescribe;
  /** The object that has `field`. Behind a polymorphic lookup, one of those that have it. */
  object: ObjectDescribe;
  /** The lookups that lead there. */
  via: { object: ObjectDescribe; field: FieldDescribe }[];
}

/** Follows a path such as `account.owner.name` from `object` to its field. */
export async function resolvePath(org: OrgReader, object: ObjectDescribe, path: string): Promise<ResolvedPath> {
  const [first = '', ...rest] = path.split('.');
  if (rest.length === 0) {
    const field = fieldOf(object, first);
    return { path: field.name, field, object, via: [] };
  }
  if (rest.length > MAX_PARENT_LEVELS) {
    const message = `${path.slice(0, 200)} goes through more than ${MAX_PARENT_LEVELS} relationships.`;
    throw new ReinsError('input', 'path_too_deep', message, 'Read the farther record by itself.');
  }
  const lookup = lookupOf(object, first);
  const found = await resolveBehind(org, object, lookup, rest.join('.'));
  return { ...found, path: `${lookup.relationshipName}.${found.path}`, via: [{ object, field: lookup }, ...found.via] };
}

async function resolveBehind(
  org: OrgReader,
  object: ObjectDescribe,
  lookup: FieldDescribe,
  path: string,
): Promise<ResolvedPath> {
  const targets = lookup.referenceTo;
  if (targets.length > 1 && path.toLowerCase() === 'type') {
    // It tells only what the lookup's own value does, so it counts as that field.
    return { path: 'Type', field: { ...lookup, type: 'string', length: 80, referenceTo: [] }, object, via: [] };
  }
  // A polymorphic lookup can have a hundred targets, and offers only a few fields that people and most records share.
  const likely = targets.includes('User') ? ['User', ...targets.filter((name) => name !== 'User')] : targets;
  let failure: unknown;
  for (const target of likely.slice(0, 3)) {
    try {
      return await resolvePath(org, await org.describe(target), path);
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure ?? unknown('relationship', object, String(lookup.relationshipName), []);
}

/** The field by which people know a record: `Name`, `CaseNumber`, `Subject`. Some objects have none. */
export function nameFieldOf(object: ObjectDescribe): FieldDescribe | undefined {
  return object.fields.find(({ nameField }) => nameField);
}

export function isRequiredOnCreate(field: FieldDescribe): boolean {
  return field.createable && !field.nillable && !field.defaultedOnCreate && field.type !== 'boolean';
}

/** The API names of a picklist's active values, over all record types. */
export function picklistValuesOf(field: FieldDescribe): string[] {
  return field.picklistValues.filter(({ active }) => active).map(({ value }) => value);
}

export function isIdField({ type }: Pick<FieldDescribe, 'type'>): boolean {
  return type === 'id' || type === 'reference';
}

export function isNumberField({ type }: Pick<FieldDescribe, 'type'>): boolean {
  return type === 'int' || type === 'long' || type === 'double' || type === 'currency' || type === 'percent';
}

/** Equal for values that Salesforce would find with the same `=` condition. */
export function matchText(field: FieldDescribe, value: Json | undefined): string {
  return field.caseSensitive || isIdField(field) ? String(value) : String(value).toLowerCase();
}
