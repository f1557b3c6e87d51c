import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import { type Access, type AccessOperation, accessTo, hidesFields, lists } from '../../definitions/access.ts';
import { visibilityOf } from '../../definitions/visibility.ts';
import type { FieldDescribe, ObjectDescribe, ObjectSummary, OrgReader } from '../../salesforce/org.ts';
import { type Bindings, type Condition, parseCondition } from '../../salesforce/soql/condition.ts';

/** An object's `where`, for one user and context record. */
export interface RowRule {
  fields: string[];
  toSoql(prefix?: string): string;
  matches(values: Readonly<Record<string, Json | undefined>>): boolean;
}

/** An object that an agent has some access to. */
export interface OpenObject {
  /** Holds nothing that is closed. */
  describe: ObjectDescribe;
  /** As the user sees it. */
  whole: ObjectDescribe;
  masked: ReadonlySet<string>;
  hidesFields: boolean;
  /** Throws when there is a rule that cannot be applied for this user. */
  rowRule(): RowRule | undefined;
}

export function outsideAccess(message: string, next = 'Tell the user; trying again will not help.'): ReinsError {
  return new ReinsError('policy', 'outside_access', message, next);
}

/** One agent's `access`, laid over the schema that one user sees. */
export class Policy {
  readonly access: Access;
  readonly bindings: Bindings;
  /** Whether objects with hidden fields may be searched, although a match may come from such a field. */
  readonly #searchesAll: boolean;
  readonly #objects = new WeakMap<ObjectDescribe, OpenObject>();
  readonly #lists = new WeakMap<ObjectSummary[], ObjectSummary[]>();

  constructor(access: Access, bindings: Bindings, searchesAll: boolean) {
    this.access = access;
    this.bindings = bindings;
    this.#searchesAll = searchesAll;
  }

  allows(operation: AccessOperation, object: string): boolean {
    return accessTo(this.access, object)?.operations.includes(operation) ?? false;
  }

  async list(org: OrgReader): Promise<ObjectSummary[]> {
    const all = await org.listObjects();
    const open =
      this.#lists.get(all) ?? all.filter(({ name }) => accessTo(this.access, name)).map((each) => this.#summary(each));
    this.#lists.set(all, open);
    return open;
  }

  /** Refuses a closed object just as it does one that does not exist. */
  async object(org: OrgReader, name: string): Promise<OpenObject> {
    if (!accessTo(this.access, name)) {
      const open = (await this.list(org)).map((object) => object.name);
      const message = `There is no object ${name.slice(0, 100)} for this agent.`;
      const next = suggest(name, open, `Its objects are: ${open.join(', ') || 'none'}.`);
      throw new ReinsError('policy', 'unknown_object', message, next);
    }
    const whole = await org.describe(name);
    const open = this.#objects.get(whole) ?? this.#narrow(whole);
    this.#objects.set(whole, open);
    return open;
  }

  async readable(org: OrgReader, name: string): Promise<OpenObject> {
    const object = await this.object(org, name);
    if (this.allows('read', name)) return object;
    throw outsideAccess(`This agent may not read ${object.describe.name} records.`);
  }

  #summary<T extends ObjectSummary>(object: T): T {
    const rule = accessTo(this.access, object.name);
    const may = (operation: AccessOperation): boolean => this.allows(operation, object.name);
    return {
      ...object,
      queryable: object.queryable && may('read'),
      searchable: object.searchable && may('read') && (this.#searchesAll || !(rule && hidesFields(rule))),
      createable: object.createable && may('create'),
      updateable: object.updateable && may('update'),
      deletable: object.deletable && may('delete'),
      undeletable: object.undeletable && may('delete'),
    };
  }

  #narrow(whole: ObjectDescribe): OpenObject {
    const rule = accessTo(this.access, whole.name) ?? { operations: [], fields: [] };
    const visibilities = new Map(whole.fields.map((field) => [field.name, visibilityOf(rule, whole, field)]));
    const masked = new Set([...visibilities].flatMap(([name, visibility]) => (visibility === 'masked' ? name : [])));
    const isShown = (name: string | null): boolean => name !== null && visibilities.get(name) !== 'closed';
    const fields = whole.fields
      .filter(({ name }) => isShown(name))
      .map((field) => ({
        ...this.#field(whole.name, field, masked.has(field.name)),
        ...(!isShown(field.controllerName) && { controllerName: null }),
      }));
    const childRelationships = whole.childRelationships.filter(({ childSObject, field }) =>
      this.#showsLookup(childSObject, field),
    );
    let rowRule: RowRule | undefined;
    return {
      describe: { ...this.#summary(whole), fields, childRelationships },
      whole,
      masked,
      hidesFields: hidesFields(rule),
      rowRule: () => {
        if (rule.where) rowRule ??= bound(conditionOf(rule.where, whole), this.bindings);
        return rowRule;
      },
    };
  }

  #field(object: string, field: FieldDescribe, masked: boolean): FieldDescribe {
    const readable = field.referenceTo.filter((target) => this.allows('read', target));
    return {
      ...field,
      createable: field.createable && this.allows('create', object),
      updateable: field.updateable && this.allows('update', object),
      // Paths behind a polymorphic lookup are tried against its first few targets.
      referenceTo: [...new Set([...readable, ...field.referenceTo])],
      relationshipName: readable.length > 0 && !masked ? field.relationshipName : null,
      ...(masked && { masked, filterable: false, sortable: false, groupable: false }),
    };
  }

  /** Listing a record's children tells the value of their lookup. */
  #showsLookup(child: string, lookup: string): boolean {
    const rule = accessTo(this.access, child);
    if (!rule?.operations.includes('read')) return false;
    return (!rule.fields || lists(rule.fields, lookup)) && !lists(rule.masked, lookup);
  }
}

function conditionOf(where: string, object: ObjectDescribe): Condition {
  try {
    return parseCondition(where, object);
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    throw outsideAccess(
      `This agent's row rule for ${object.name} cannot be applied for this user.`,
      'Ask an admin to check that the user can read the fields of that rule.',
    );
  }
}

function bound(condition: Condition, bindings: Bindings): RowRule {
  return {
    fields: condition.fields,
    toSoql: (prefix) => condition.toSoql(bindings, prefix),
    matches: (values) => condition.matches(values, bindings),
  };
}
