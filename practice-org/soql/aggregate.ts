import { OrgError } from '../errors.ts';
import { decimal, sum } from '../records/read.ts';
import { keyOf, type Row } from '../records/table.ts';
import type { Value } from '../schema/model.ts';
import type { Call, Expression, Query } from './ast.ts';
import { resolveColumn, type Scope } from './columns.ts';
import { compileFilter } from './filter.ts';
import { AGGREGATES, displayed, isDisplayFunction, onlyArgument, resolveOperand } from './functions.ts';
import { derivedField, isNumeric, type Operand, type Resolver } from './operand.ts';
import { compileOrder, sortOrder } from './order.ts';
import { malformed, QueryError } from './query-error.ts';

const MAX_GROUPS = 2000;
const MAX_SUBTOTAL_FIELDS = 3;

interface Group {
  /** One value for each GROUP BY expression; undefined where this group is a subtotal over it. */
  key: (Value | undefined)[];
  rows: Row[];
}

export function isAggregate(query: Query): boolean {
  const aggregates = (expression: Call['args'][number]): boolean =>
    expression.kind === 'call' && (AGGREGATES.has(expression.name) || expression.args.some(aggregates));
  return (
    query.groupBy.length > 0 || query.select.some((item) => item.kind === 'expression' && aggregates(item.expression))
  );
}

/** Groups and summarizes the rows into `AggregateResult` records. */
export function aggregate(scope: Scope, query: Query, rows: Row[]): Record<string, unknown>[] {
  const { at } = query.from;
  if (query.groupBy.length === 0 && query.limit !== undefined) {
    throw malformed('Non-grouped query that uses overall aggregate functions cannot also use LIMIT', at);
  }
  if (query.subtotals && query.groupBy.length > MAX_SUBTOTAL_FIELDS) {
    throw malformed(`${query.subtotals} takes at most ${MAX_SUBTOTAL_FIELDS} fields`, at);
  }
  const keys = query.groupBy.map((expression) => groupKey(scope, expression));
  const resolve = groupResolver(scope, query);
  const outputs = compileOutputs(query, resolve);
  const having = query.having
    ? compileFilter(query.having, { user: scope.session.user, resolve })
    : (): boolean => true;
  const order = compileOrder(query, resolve);
  const groups = order(
    groupingSets(query)
      .flatMap((used) => groupRows(rows, keys, used))
      .filter(having),
  );
  if (groups.length > MAX_GROUPS) {
    const message = 'Aggregate query does not support queryMore(), use LIMIT to restrict the results to a single batch';
    throw new OrgError('EXCEEDED_ID_LIMIT', message);
  }
  return groups.map((group) => ({
    attributes: { type: 'AggregateResult' },
    ...Object.fromEntries([...outputs].map(([name, { read }]) => [name, read(group)])),
  }));
}

function groupKey(scope: Scope, expression: Expression): Operand<Row> {
  const key = resolveOperand(scope, expression);
  if (!key.field.groupable)
    throw new QueryError(
      'INVALID_FIELD',
      `field '${key.field.name}' can not be grouped in a query call`,
      expression.at,
    );
  return key;
}

function compileOutputs(query: Query, resolve: Resolver<Group>): Map<string, Operand<Group>> {
  const outputs = new Map<string, Operand<Group>>();
  let unnamed = 0;
  for (const item of query.select) {
    if (item.kind !== 'expression')
      throw malformed('An aggregate query cannot hold a subquery or TYPEOF', query.from.at);
    const { expression, alias } = item;
    const operand = resolve(expression);
    const keepsName = expression.kind === 'field' || expression.name === 'TOLABEL';
    const name = alias ?? (keepsName ? operand.field.name : `expr${unnamed++}`);
    if (outputs.has(name)) throw malformed(`duplicate alias: ${name}`, expression.at);
    outputs.set(name, operand);
  }
  return outputs;
}

function groupResolver(scope: Scope, query: Query): Resolver<Group> {
  const grouped = query.groupBy.map((expression) => identity(scope, expression));
  const position = (expression: Expression): number => {
    const index = grouped.indexOf(identity(scope, expression));
    if (index >= 0) return index;
    throw malformed(
      `Field must be grouped or aggregated: ${resolveOperand(scope, expression).field.name}`,
      expression.at,
    );
  };
  const resolve: Resolver<Group> = (expression) => {
    if (expression.kind === 'call') {
      if (AGGREGATES.has(expression.name)) return summary(scope, expression);
      if (isDisplayFunction(expression))
        return displayed(scope.session.user, expression, resolve(onlyArgument(expression)));
      if (expression.name === 'GROUPING') {
        const index = position(onlyArgument(expression));
        const field = derivedField(resolveOperand(scope, onlyArgument(expression)).field, 'grouping', 'int');
        return { field, read: ({ key }) => (key[index] === undefined ? 1 : 0) };
      }
    }
    const index = position(expression);
    return { field: resolveOperand(scope, expression).field, read: ({ key }) => key[index] ?? null };
  };
  return resolve;
}

/** The same text for two spellings of one expression. */
function identity(scope: Scope, expression: Call['args'][number]): string {
  if (expression.kind === 'literal') return expression.text;
  if (expression.kind === 'call')
    return `${expression.name}(${expression.args.map((argument) => identity(scope, argument))})`;
  const { hops, field } = resolveColumn(scope, expression);
  return [...hops, field].map(({ name }) => name).join('.');
}

function summary(scope: Scope, call: Call): Operand<Group> {
  const { name, at } = call;
  const { field, read } = resolveOperand(scope, onlyArgument(call));
  const arithmetic = name === 'SUM' || name === 'AVG';
  if (arithmetic ? !isNumeric(field) : !field.sortable || field.type === 'boolean') {
    throw new QueryError('INVALID_FIELD', `field ${field.name} does not support aggregate operator ${name}`, at);
  }
  const compare = sortOrder(field);
  const summarize = (values: Value[]): Value => {
    if (name === 'COUNT') return values.length;
    if (name === 'COUNT_DISTINCT') return new Set(values.map((value) => keyOf(field, value))).size;
    if (values.length === 0) return null;
    if (arithmetic) return name === 'SUM' ? sum(values) : decimal(sum(values) / values.length);
    return values.reduce((best, value) => (compare(value, best) < 0 === (name === 'MIN') ? value : best));
  };
  const type = name.startsWith('COUNT') ? 'int' : arithmetic && field.type === 'int' ? 'double' : field.type;
  return {
    field: derivedField(field, field.name, type),
    read: ({ rows }) => summarize(rows.flatMap((row) => read(row) ?? [])),
  };
}

/** For each level of totals, which GROUP BY expressions it uses. */
function groupingSets({ groupBy, subtotals }: Query): boolean[][] {
  const count = groupBy.length;
  if (subtotals === 'ROLLUP')
    return Array.from({ length: count + 1 }, (_, dropped) => groupBy.map((_, index) => index < count - dropped));
  return Array.from({ length: subtotals ? 2 ** count : 1 }, (_, dropped) =>
    groupBy.map((_, index) => !(dropped & (1 << index))),
  );
}

function groupRows(rows: Row[], keys: Operand<Row>[], used: boolean[]): Group[] {
  if (!used.includes(true)) return [{ key: [], rows }];
  const groups = new Map<string, Group>();
  for (const row of rows) {
    const key = keys.map(({ read }, index) => (used[index] ? read(row) : undefined));
    const name = JSON.stringify(keys.map(({ field }, index) => keyOf(field, key[index])));
    const group = groups.get(name);
    if (group) group.rows.push(row);
    else groups.set(name, { key, rows: [row] });
  }
  return [...groups.values()];
}
