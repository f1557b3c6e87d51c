import { isStored, sum } from '../records/read.ts';
import { readableRows } from '../records/sharing.ts';
import type { Row } from '../records/table.ts';
import type { Field, Value } from '../schema/model.ts';
import { accessRows } from './access-rows.ts';
import type { Condition, Query } from './ast.ts';
import { resolveColumn, resolveObject, type Scope } from './columns.ts';
import { compileFilter } from './filter.ts';
import { resolveOperand } from './functions.ts';
import { literalValue } from './literals.ts';
import { malformed, QueryError } from './query-error.ts';

const MAX_SEMI_JOINS = 2;

/** Values of an indexed field, one of which every matching record has. */
interface Lookup {
  field: Field;
  values: Value[];
}

/** The test that a record must pass: sharing, USING SCOPE and WHERE. */
export function compileRowFilter(
  scope: Scope,
  query: Query,
  semiJoins = new Map<Query, Set<Value>>(),
): (row: Row) => boolean {
  const { session, object } = scope;
  const tests = [readableRows(session, object)];
  if (query.scope === 'mine') tests.push((row) => row.OwnerId === session.user.id);
  else if (query.scope && query.scope !== 'everything')
    throw malformed(`The practice org has no scope '${query.scope}'`, query.from.at);
  const semiJoin = (left: Field, inner: Query): Set<Value> => {
    if (semiJoins.size === MAX_SEMI_JOINS)
      throw malformed(`Maximum ${MAX_SEMI_JOINS} semi join sub-selects are allowed`, inner.from.at);
    const ids = runSemiJoin(scope, left, inner);
    semiJoins.set(inner, ids);
    return ids;
  };
  if (query.where) {
    tests.unshift(
      compileFilter(query.where, { user: session.user, resolve: (left) => resolveOperand(scope, left), semiJoin }),
    );
  }
  return (row) => tests.every((test) => test(row));
}

/** The records that a query's FROM and WHERE give, through an index where there is one. It may stop at `enough`. */
export function matchingRows(
  scope: Scope,
  query: Query,
  includeDeleted = false,
  enough = Number.POSITIVE_INFINITY,
): Row[] {
  const semiJoins = new Map<Query, Set<Value>>();
  const matches = compileRowFilter(scope, query, semiJoins);
  const computed = accessRows(scope.session, scope.object, query);
  if (computed) return computed.filter(matches);
  const table = scope.session.store.table(scope.object);
  const lookups = query.where && planLookups(scope, query.where, semiJoins);
  const found = lookups?.flatMap(({ field, values }) => values.flatMap((value) => table.find(field, value)));
  const rows: Row[] = [];
  for (const row of found ? new Set(found) : table.rows.values()) {
    if (rows.length >= enough) break;
    if (matches(row)) rows.push(row);
  }
  if (includeDeleted) for (const { row } of table.bin.values()) if (matches(row)) rows.push(row);
  return rows.sort(byId);
}

export function byId(a: Row, b: Row): number {
  return a.Id < b.Id ? -1 : 1;
}

function planLookups(scope: Scope, condition: Condition, semiJoins: Map<Query, Set<Value>>): Lookup[] | undefined {
  if (condition.kind === 'not') return undefined;
  if (condition.kind !== 'compare') {
    const plans = condition.terms.map((term) => planLookups(scope, term, semiJoins));
    const usable = plans.filter((plan) => plan !== undefined);
    if (condition.kind === 'or') return usable.length === plans.length ? usable.flat() : undefined;
    return narrowest(scope, usable);
  }
  const { left, operator, subquery } = condition;
  if (left.kind !== 'field' || (operator !== '=' && operator !== 'IN')) return undefined;
  const { field, hops } = resolveColumn(scope, left);
  if (hops.length > 0 || !isStored(field) || field.type === 'boolean' || field.type === 'multipicklist')
    return undefined;
  if (condition.values.some(({ type }) => type === 'range')) return undefined;
  const values = subquery
    ? [...(semiJoins.get(subquery) ?? [])]
    : condition.values.map((value) => literalValue(field, value));
  return values.includes(null) ? undefined : [{ field, values }];
}

/** The plan that finds the fewest records. One by a key wins outright, so that no other index has to be built. */
function narrowest({ session, object }: Scope, plans: Lookup[][]): Lookup[] | undefined {
  const table = session.store.table(object);
  const size = (plan: Lookup[]): number =>
    sum(plan.flatMap(({ field, values }) => values.map((value) => table.count(field, value))));
  const byKey = plans.find((plan) => plan.every(({ field }) => field.name === 'Id' || field.unique));
  return byKey ?? plans.sort((a, b) => size(a) - size(b))[0];
}

function runSemiJoin(outer: Scope, left: Field, query: Query): Set<Value> {
  const { at } = query.from;
  const scope = { session: outer.session, object: resolveObject(outer.session, query.from), aliases: query.aliases };
  const [item, ...more] = query.select;
  if (item?.kind !== 'expression' || item.expression.kind !== 'field' || more.length > 0) {
    throw malformed('A semi join sub-select must select exactly one field', at);
  }
  if (query.orderBy.length + query.groupBy.length > 0 || query.limit !== undefined || query.offset !== undefined) {
    throw malformed('ORDER BY, GROUP BY, LIMIT and OFFSET are not allowed in a semi join sub-select', at);
  }
  if (query.where && hasSemiJoin(query.where)) throw malformed('Nesting of semi join sub-selects is not supported', at);
  const { field, hops, read } = resolveColumn(scope, item.expression);
  if (hops.length > 0) throw malformed('The inner select field cannot have more than one level of relationships', at);
  const refuse = (message: string): QueryError => new QueryError('INVALID_QUERY_FILTER_OPERATOR', message, at);
  if (scope.object === outer.object) throw refuse('The inner and outer selects should not be on the same object type');
  if (scope.object.name === 'Task' || scope.object.name === 'Event') {
    throw refuse(`Entity '${scope.object.name}' is not supported for semi join inner selects`);
  }
  if (!targets(field).some((name) => targets(left).includes(name))) {
    throw refuse(
      `The selected field '${field.name}' in the subquery and the left operand field '${left.name}' should point to the same object type`,
    );
  }
  return new Set(matchingRows(scope, query).flatMap((row) => read(row) ?? []));
}

function targets(field: Field): string[] {
  return field.type === 'id' ? [field.object] : field.referenceTo;
}

function hasSemiJoin(condition: Condition): boolean {
  if (condition.kind === 'compare') return condition.subquery !== undefined;
  return condition.kind === 'not' ? hasSemiJoin(condition.term) : condition.terms.some(hasSemiJoin);
}
