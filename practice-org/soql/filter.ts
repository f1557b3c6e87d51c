import { formatDateTime } from '../records/formats.ts';
import { keyOf } from '../records/table.ts';
import type { Field, OrgUser, Value } from '../schema/model.ts';
import type { Comparison, Condition, Literal, Operator, Query } from './ast.ts';
import { dateRange } from './date-ranges.ts';
import { likeMatcher, literalValue, wrongType } from './literals.ts';
import { comparer, isText, type Resolver } from './operand.ts';
import { malformed, QueryError } from './query-error.ts';

export interface FilterContext<Item> {
  user: OrgUser;
  resolve: Resolver<Item>;
  /** The ids that a semi-join gives for the field on its left. Absent where none is allowed. */
  semiJoin?(left: Field, query: Query): Set<Value>;
}

type Test = (value: Value) => boolean;

/** Turns a condition into a test. SOQL's logic has two values: a comparison with null is simply true or false. */
export function compileFilter<Item>(condition: Condition, context: FilterContext<Item>): (item: Item) => boolean {
  if (condition.kind === 'compare') return compileComparison(condition, context);
  // A semi-join may only be joined to the rest by AND.
  const inner = condition.kind === 'and' ? context : { ...context, semiJoin: undefined };
  if (condition.kind === 'not') {
    const test = compileFilter(condition.term, inner);
    return (item) => !test(item);
  }
  const tests = condition.terms.map((term) => compileFilter(term, inner));
  return condition.kind === 'and'
    ? (item) => tests.every((test) => test(item))
    : (item) => tests.some((test) => test(item));
}

function compileComparison<Item>(comparison: Comparison, context: FilterContext<Item>): (item: Item) => boolean {
  const { left, operator, subquery } = comparison;
  const { field, read } = context.resolve(left);
  if (!field.filterable || field.type === 'address' || field.type === 'location') {
    throw new QueryError('INVALID_FIELD', `field '${field.name}' can not be filtered in a query call`, left.at);
  }
  const ids = subquery && context.semiJoin?.(field, subquery);
  if (subquery && !ids)
    throw malformed(
      'Semi join sub-selects are only allowed at the top level WHERE expressions, joined by AND',
      left.at,
    );
  const test: Test = ids ? (value) => ids.has(value) : valueTest(field, comparison, context.user);
  const negated = operator === '!=' || operator === 'NOT IN' || operator === 'EXCLUDES';
  // A checkbox on a missing parent is false too.
  const absent = field.type === 'boolean' ? false : null;
  return (item) => test(read(item) ?? absent) !== negated;
}

/** The test for the operator, or for its opposite if it is a negative one. */
function valueTest(field: Field, { left, operator, values }: Comparison, user: OrgUser): Test {
  if (!suits(operator, field)) {
    throw new QueryError(
      'INVALID_QUERY_FILTER_OPERATOR',
      `invalid operator on ${field.type === 'reference' ? 'id' : field.type} field`,
      left.at,
    );
  }
  if (operator === 'INCLUDES' || operator === 'EXCLUDES') return includesTest(field, values);
  const [literal] = values;
  if (literal && operator === 'LIKE') {
    if (literal.type !== 'string') throw wrongType(field, literal, true);
    const matches = likeMatcher(literal);
    return (value) => value !== null && matches(String(value));
  }
  if (literal && /[<>]/.test(operator)) {
    const position = positionAgainst(field, literal, user);
    const sign = operator.startsWith('<') ? -1 : 1;
    const least = operator.endsWith('=') ? 0 : 1;
    return (value) => value !== null && Math.sign(position(value)) * sign >= least;
  }
  const key = (value: Value): Value =>
    field.type === 'multipicklist' && value ? selections(value).sort().join(';') : keyOf(field, value);
  const ranges = values.filter(({ type }) => type === 'range').map((range) => positionAgainst(field, range, user));
  const keys = new Set(values.filter(({ type }) => type !== 'range').map((value) => key(literalValue(field, value))));
  return (value) => keys.has(key(value)) || (value !== null && ranges.some((position) => position(value) === 0));
}

function suits(operator: Operator, field: Field): boolean {
  if (operator === 'INCLUDES' || operator === 'EXCLUDES') return field.type === 'multipicklist';
  if (operator === 'LIKE') return isText(field) && field.type !== 'multipicklist';
  return !/[<>]/.test(operator) || (field.type !== 'boolean' && field.type !== 'multipicklist');
}

/** Whether a value lies before the literal (below zero), at or inside it (zero), or after it. NaN against null. */
function positionAgainst(field: Field, literal: Literal, user: OrgUser): (value: Value) => number {
  if (literal.type !== 'range') {
    const bound = literalValue(field, literal);
    const compare = comparer(field);
    return (value) => (bound === null ? Number.NaN : compare(value, bound));
  }
  if (field.type !== 'date' && field.type !== 'datetime') throw wrongType(field, literal, isText(field));
  const [start = '', end = ''] = dateRange(literal.text, user).map((day) =>
    field.type === 'date' ? day.toString() : formatDateTime(day.toDate(user.timeZone).getTime()),
  );
  return (value) => (String(value) < start ? -1 : String(value) < end ? 0 : 1);
}

/** `('A;B', 'C')` means both A and B, or C. */
function includesTest(field: Field, literals: Literal[]): Test {
  const alternatives = literals.map((literal) => selections(literalValue(field, literal)));
  return (value) => {
    const chosen = selections(value);
    return alternatives.some((required) => required.every((choice) => chosen.includes(choice)));
  };
}

function selections(value: Value): string[] {
  return String(value ?? '')
    .toLowerCase()
    .split(';')
    .map((choice) => choice.trim());
}
