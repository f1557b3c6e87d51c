import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import { childRelationshipOf, lookupOf, resolvePath } from '../fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../org.ts';
import { checkLiteral, checkOperator } from './comparisons.ts';
import {
  type Comparison,
  comparisonsIn,
  type FunctionCall,
  literalsOf,
  type Name,
  placed,
  type Query,
  type SoqlError,
  type Span,
  semiJoinOf,
  type Term,
  type TypeOf,
} from './syntax.ts';

/** What a query's names mean in one user's org. */
export interface Resolved {
  /** The fields read in any clause, by object. `*` stands for all of them. */
  reads: Map<string, Set<string>>;
  /** What is on the left of each comparison. A function's result is described as if it were a field. */
  operands: Map<Comparison, Operand>;
  /** In the order of the text. */
  errors: SoqlError[];
}

interface Operand {
  field: FieldDescribe;
  object: string;
}

interface Scope {
  object: ObjectDescribe;
  aliases: Query['aliases'];
}

const DATE_PARTS =
  'CALENDAR_MONTH CALENDAR_QUARTER CALENDAR_YEAR DAY_IN_MONTH DAY_IN_WEEK DAY_IN_YEAR FISCAL_MONTH FISCAL_QUARTER FISCAL_YEAR HOUR_IN_DAY WEEK_IN_MONTH WEEK_IN_YEAR';

/** The type of each function's result. Undefined means its argument's. */
const RESULT_TYPES = new Map<string, string | undefined>([
  ...`COUNT COUNT_DISTINCT GROUPING ${DATE_PARTS}`.split(' ').map((name) => [name, 'int'] as const),
  ...['SUM', 'AVG', 'DISTANCE'].map((name) => [name, 'double'] as const),
  ...'MIN MAX CONVERTCURRENCY CONVERTTIMEZONE GEOLOCATION ROLLUP CUBE FIELDS'
    .split(' ')
    .map((name) => [name, undefined] as const),
  ['DAY_ONLY', 'date'],
  ['TOLABEL', 'string'],
  ['FORMAT', 'string'],
]);

/** Checks every name and fixed value of a parsed query against the org's describes. */
export async function resolveQuery(org: OrgReader, source: string, query: Query): Promise<Resolved> {
  const resolver = new Resolver(org, source);
  await resolver.query(query);
  const { reads, operands, errors } = resolver;
  return { reads, operands, errors: errors.sort((a, b) => a.span.start - b.span.start) };
}

function invalid(message: string, next: string): ReinsError {
  return new ReinsError('input', 'invalid_soql', message, next);
}

class Resolver implements Resolved {
  readonly reads = new Map<string, Set<string>>();
  readonly operands = new Map<Comparison, Operand>();
  readonly errors: SoqlError[] = [];
  private readonly org: OrgReader;
  private readonly source: string;

  constructor(org: OrgReader, source: string) {
    this.org = org;
    this.source = source;
  }

  async query(query: Query, parent?: Scope): Promise<void> {
    const object = await this.at(query.from, () => this.objectOf(query.from, parent));
    if (!object) return;
    const scope = { object, aliases: query.aliases };
    this.read(object.name, 'Id');
    for (const item of query.select) {
      if (item.kind === 'query') await this.query(item, scope);
      else if (item.kind === 'typeof') await this.typeOf(item, scope);
      else await this.term(item, scope);
    }
    for (const each of [...comparisonsIn(query.where?.filter), ...comparisonsIn(query.having)])
      await this.comparison(each, scope);
    for (const term of query.groupBy) await this.term(term, scope, 'groupable');
    for (const term of query.orderBy) await this.term(term, scope, 'sortable');
  }

  private async objectOf({ text }: Name, parent?: Scope): Promise<ObjectDescribe> {
    if (!parent) return this.org.describe(text);
    const child = childRelationshipOf(parent.object, text.slice(text.lastIndexOf('.') + 1));
    this.read(child.childSObject, child.field);
    return this.org.describe(child.childSObject);
  }

  private async typeOf({ relationship, branches }: TypeOf, scope: Scope): Promise<void> {
    const lookup = await this.at(relationship, () => lookupOf(scope.object, relationship.text));
    if (!lookup) return;
    this.read(scope.object.name, lookup.name);
    for (const { object: name, fields } of branches) {
      const object = name && (await this.at(name, () => this.org.describe(name.text)));
      for (const field of fields) {
        if (object) await this.term(field, { object, aliases: new Map() });
        else if (!name && field.kind === 'name')
          await this.term({ ...field, text: `${relationship.text}.${field.text}` }, scope);
      }
    }
  }

  private async comparison(comparison: Comparison, scope: Scope): Promise<void> {
    const { left, operator } = comparison;
    const semiJoin = semiJoinOf(comparison);
    if (semiJoin) await this.query(semiJoin);
    const operand = await this.term(left, scope, 'filterable');
    if (!operand) return;
    this.operands.set(comparison, operand);
    await this.at(comparison, () => checkOperator(operand.field, operator));
    for (const literal of literalsOf(comparison)) {
      if (literal.kind !== 'placeholder') await this.at(literal, () => checkLiteral(operand.field, operator, literal));
    }
  }

  private term(term: Term, scope: Scope, need?: 'filterable' | 'sortable' | 'groupable'): Promise<Operand | undefined> {
    return this.at(term, async () => {
      if (term.kind === 'function') return this.call(term, scope);
      const found = await resolvePath(this.org, scope.object, pathFrom(scope, term.text));
      for (const { object, field } of [...found.via, found]) this.read(object.name, field.name);
      if (need && !found.field[need])
        throw invalid(`${found.path} is not ${need} in Salesforce.`, 'Choose another field.');
      return { field: found.field, object: found.object.name };
    });
  }

  private async call({ name, args }: FunctionCall, scope: Scope): Promise<Operand | undefined> {
    if (!RESULT_TYPES.has(name)) {
      throw invalid(`SOQL has no function ${name}.`, suggest(name, RESULT_TYPES.keys(), 'Use the field itself.'));
    }
    if (name === 'FIELDS') return void this.read(scope.object.name, '*');
    const operands: (Operand | undefined)[] = [];
    for (const arg of args)
      if (arg.kind === 'name' || arg.kind === 'function') operands.push(await this.term(arg, scope));
    const [first] = operands;
    const type = RESULT_TYPES.get(name);
    if (!first || !type) return first;
    return { ...first, field: { ...first.field, name: `${name}(${first.field.name})`, type } };
  }

  private read(object: string, field: string): void {
    this.reads.set(object, (this.reads.get(object) ?? new Set<string>()).add(field));
  }

  /** Notes a refusal at its place and carries on, so that one pass finds every mistake. */
  private async at<T>(span: Span, check: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      this.errors.push(placed(this.source, span, error));
      return undefined;
    }
  }
}

/** A path from the query's object, without the alias or object name that it may start with. */
export function pathFrom({ object, aliases }: Scope, text: string): string {
  let [head = '', ...rest] = text.split('.');
  for (let hops = aliases.size; hops > 0 && rest.length > 0 && aliases.has(head.toLowerCase()); hops--) {
    [head = '', ...rest] = [...(aliases.get(head.toLowerCase()) ?? '').split('.').filter(Boolean), ...rest];
  }
  const named = rest.length > 0 && head.toLowerCase() === object.name.toLowerCase();
  return (named ? rest : [head, ...rest]).join('.');
}
