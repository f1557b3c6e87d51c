import type { Field, Value } from '../schema/model.ts';
import type { Query } from './ast.ts';
import { comparer, type Resolver } from './operand.ts';
import { QueryError } from './query-error.ts';

const MAX_OFFSET = 2000;

/** Applies ORDER BY, OFFSET and LIMIT. Nulls come first in either direction, unless the query says otherwise. */
export function compileOrder<Item>(query: Query, resolve: Resolver<Item>): (items: Item[]) => Item[] {
  const { offset = 0, limit = Number.POSITIVE_INFINITY } = query;
  if (offset > MAX_OFFSET) {
    throw new QueryError('NUMBER_OUTSIDE_VALID_RANGE', `Maximum SOQL offset allowed is ${MAX_OFFSET}`, query.from.at);
  }
  const keys = query.orderBy.map(({ expression, descending, nullsLast }) => {
    const { field, read } = resolve(expression);
    if (!field.sortable)
      throw new QueryError('INVALID_FIELD', `field '${field.name}' can not be sorted in a query call`, expression.at);
    return { read, compare: sortOrder(field), direction: descending ? -1 : 1, nullSide: nullsLast ? 1 : -1 };
  });
  const compareAll = (a: Value[], b: Value[]): number => {
    for (const [index, { compare, direction, nullSide }] of keys.entries()) {
      const left = a[index] ?? null;
      const right = b[index] ?? null;
      if (left === right) continue;
      const order = left === null ? nullSide : right === null ? -nullSide : compare(left, right) * direction;
      if (order !== 0) return order;
    }
    return 0;
  };
  return (items) => {
    if (keys.length === 0) return items.slice(offset, offset + limit);
    const keyed = items.map((item) => ({ item, values: keys.map(({ read }) => read(item)) }));
    keyed.sort((a, b) => compareAll(a.values, b.values));
    return keyed.slice(offset, offset + limit).map(({ item }) => item);
  };
}

/** A picklist sorts in its defined order, with unlisted values after it. */
export function sortOrder(field: Field): (a: Value, b: Value) => number {
  const compare = comparer(field);
  if (field.type !== 'picklist') return compare;
  const ranks = new Map<Value, number>(field.picklistValues.map(({ value }, index) => [value, index]));
  return (a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size) || compare(a, b);
}
