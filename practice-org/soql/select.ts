import { attributesOf, isCompound, presentField, type RecordJson } from '../records/present.ts';
import { visibleFields, visibleObject } from '../records/session.ts';
import type { Located } from '../records/store.ts';
import type { Row } from '../records/table.ts';
import { isAggregate } from './aggregate.ts';
import type { Call, Expression, FieldPath, Query, TypeOf } from './ast.ts';
import { type Hop, resolveColumn, resolveHops, resolveObject, type Scope, unknownRelationship } from './columns.ts';
import { isDisplayFunction, onlyArgument, resolveOperand } from './functions.ts';
import { compileOrder } from './order.ts';
import { malformed, QueryError } from './query-error.ts';
import { byId, compileRowFilter } from './source.ts';

/** A query's answer. Records are printed on demand, so that a large one costs only the page that is asked for. */
export interface ResultSet {
  totalSize: number;
  /** How many records there are to print; `COUNT()` has none. */
  length: number;
  /** Set for an aggregate query, which comes in one page. */
  unpaged?: boolean;
  record(index: number, printer: Printer): RecordJson;
}

export interface Printer {
  /** As `66.0`. */
  version: string;
  /** Prints the result of a subquery. */
  nested(children: ResultSet): unknown;
}

type Output = (record: Located, printer: Printer) => unknown;

/** What is printed of one record, by key: a value, or the shape of a parent. */
type Shape = Map<string, Output | { hop: Hop; shape: Shape }>;

const MAX_SUBQUERIES = 20;
const MAX_ROWS_WITH_ALL_FIELDS = 200;

/** Checks the SELECT list, and returns what turns rows into a result. */
export function compileSelect(scope: Scope, query: Query): (rows: Row[]) => ResultSet {
  if (query.select.filter(({ kind }) => kind === 'subquery').length > MAX_SUBQUERIES) {
    throw new QueryError(
      'QUERY_TOO_COMPLICATED',
      `A query can hold at most ${MAX_SUBQUERIES} subqueries`,
      query.from.at,
    );
  }
  const shape: Shape = new Map();
  for (const item of query.select) {
    if (item.kind === 'typeof') addTypeOf(scope, shape, item);
    else if (item.kind === 'subquery') addSubquery(scope, shape, item.query);
    else if (item.expression.kind === 'call' && item.expression.name === 'FIELDS')
      addFields(scope, shape, item.expression, query);
    else addExpression(scope, shape, item.expression, item.alias);
  }
  return (rows) => ({
    totalSize: rows.length,
    length: rows.length,
    record: (index, printer) => print(shape, { object: scope.object, row: rows[index] as Row }, printer),
  });
}

function print(shape: Shape, record: Located, printer: Printer, type = record.object.name): RecordJson {
  const json: RecordJson = { attributes: { ...attributesOf(printer.version, record), type } };
  for (const [key, output] of shape) {
    if (typeof output === 'function') {
      json[key] = output(record, printer);
    } else {
      const parent = output.hop.follow(record.row);
      json[key] = parent ? print(output.shape, parent, printer, output.hop.target?.name ?? 'Name') : null;
    }
  }
  return json;
}

function add(root: Shape, hops: Hop[], key: string, output: Output, at: number): void {
  const duplicate = (): Error =>
    malformed(`duplicate field selected: ${[...hops.map(({ name }) => name), key].join('.')}`, at);
  let shape = root;
  for (const hop of hops) {
    const branch = shape.get(hop.name) ?? { hop, shape: new Map() };
    if (typeof branch === 'function') throw duplicate();
    shape.set(hop.name, branch);
    shape = branch.shape;
  }
  if (shape.has(key)) throw duplicate();
  shape.set(key, output);
}

function addExpression(scope: Scope, shape: Shape, expression: Expression, alias?: string): void {
  const { at } = expression;
  if (expression.kind === 'field') {
    if (alias) throw malformed('only aggregate expressions use field aliasing', at);
    const { hops, field, readAtEnd } = resolveColumn(scope, expression);
    add(shape, hops, field.name, isCompound(field) ? (end) => presentField(scope.session, end, field) : readAtEnd, at);
    return;
  }
  const { field, read } = resolveOperand(scope, expression);
  if (!isDisplayFunction(expression) && expression.name !== 'DISTANCE')
    throw malformed(`Field must be grouped or aggregated: ${field.name}`, at);
  const argument = alias || expression.name === 'DISTANCE' ? undefined : onlyArgument(expression);
  const hops = argument?.kind === 'field' ? resolveColumn(scope, argument).hops : [];
  const target = hops.at(-1)?.target;
  if (!target) {
    add(shape, [], alias ?? field.name, ({ row }) => read(row), at);
    return;
  }
  // `toLabel(Account.Type)` is printed inside `Account`, so it is read from there.
  const own = resolveOperand(
    { session: scope.session, object: target },
    { ...expression, args: [{ kind: 'field', path: [field.name], at }] },
  );
  add(shape, hops, field.name, ({ row }) => own.read(row), at);
}

function addFields(scope: Scope, shape: Shape, call: Call, query: Query): void {
  const argument = onlyArgument(call);
  const set = argument.kind === 'field' ? argument.path.join('.').toUpperCase() : '';
  if (!['ALL', 'CUSTOM', 'STANDARD'].includes(set)) throw malformed('FIELDS takes ALL, CUSTOM or STANDARD', call.at);
  if (set !== 'STANDARD' && rowBound(query) > MAX_ROWS_WITH_ALL_FIELDS) {
    throw malformed(`The SOQL FIELDS function must have a LIMIT of at most ${MAX_ROWS_WITH_ALL_FIELDS}`, call.at);
  }
  for (const field of visibleFields(scope.session, scope.object)) {
    if (set === 'ALL' || field.custom === (set === 'CUSTOM'))
      addExpression(scope, shape, { kind: 'field', path: [field.name], at: call.at });
  }
}

/** The most rows that the query can give, judging by its LIMIT or by a list of ids. */
function rowBound({ limit = Number.POSITIVE_INFINITY, where }: Query): number {
  const byIds =
    where?.kind === 'compare' && where.left.kind === 'field' && where.left.path.join().toLowerCase() === 'id';
  return byIds && ['=', 'IN'].includes(where.operator) && !where.subquery
    ? Math.min(limit, where.values.length)
    : limit;
}

function addTypeOf(scope: Scope, shape: Shape, { relationship, branches, otherwise }: TypeOf): void {
  const hops = resolveHops(scope, relationship.path, relationship.at);
  const hop = hops.pop();
  if (!hop || hop.target)
    throw malformed(
      `TYPEOF operand '${relationship.path.join('.')}' is not a polymorphic relationship`,
      relationship.at,
    );
  const byType = new Map<string, Shape>();
  for (const branch of branches) {
    const object = resolveObject(scope.session, branch.object);
    if (!hop.reference.referenceTo.includes(object.name))
      throw malformed(`${hop.name} cannot refer to ${object.name}`, branch.object.at);
    const inner: Shape = new Map();
    for (const field of branch.fields) addExpression({ session: scope.session, object }, inner, field);
    byType.set(object.name, inner);
  }
  const fallback: Shape = new Map();
  for (const { path, at } of otherwise) {
    const through: FieldPath = { kind: 'field', path: [...relationship.path, ...path], at };
    const column = resolveColumn(scope, through);
    add(fallback, column.hops.slice(hops.length + 1), column.field.name, column.readAtEnd, at);
  }
  const output: Output = ({ row }, printer) => {
    const parent = hop.follow(row);
    const chosen = parent && byType.get(parent.object.name);
    if (parent && chosen) return print(chosen, parent, printer);
    return parent && fallback.size > 0 ? print(fallback, parent, printer, 'Name') : null;
  };
  add(shape, hops, hop.name, output, relationship.at);
}

function addSubquery({ session, object: parent }: Scope, shape: Shape, query: Query): void {
  const { path, at } = query.from;
  const written = path.at(-1) ?? '';
  const relationship = parent.children.find(({ name }) => name?.toLowerCase() === written.toLowerCase());
  const object = relationship && visibleObject(session, relationship.childObject);
  if (!relationship?.name || !object || !visibleFields(session, object).includes(relationship.field)) {
    throw unknownRelationship('INVALID_TYPE', written, 'FROM part of query call', at);
  }
  if (isAggregate(query)) throw malformed('only root queries support aggregate expressions', at);
  const scope = { session, object, aliases: query.aliases };
  const select = compileSelect(scope, query);
  const matches = compileRowFilter(scope, query);
  const order = compileOrder(query, (expression) => resolveOperand(scope, expression));
  const output: Output = ({ row }, printer) => {
    const rows = order(session.store.table(object).find(relationship.field, row.Id).filter(matches).sort(byId));
    return rows.length > 0 ? printer.nested(select(rows)) : null;
  };
  add(shape, [], relationship.name, output, at);
}
