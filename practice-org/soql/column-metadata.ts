import type { Session } from '../records/session.ts';
import type { SObject } from '../schema/model.ts';
import type { Query, SelectItem } from './ast.ts';
import { resolveColumn, resolveObject, type Scope } from './columns.ts';
import { isDisplayFunction } from './functions.ts';
import { parseQuery } from './parse.ts';

/** A function is an `aggregate`, a parent has `joinColumns`, and a subquery has both. */
interface Column {
  columnName: string;
  displayName: string;
  aggregate: boolean;
  joinColumns: Column[];
}

/** What `columns=true` answers for a valid query, as far as the Salesforce CLI reads it to head its tables. */
export function columnMetadata(session: Session, soql: string): Column[] {
  const query = parseQuery(soql);
  return columnsOf(session, resolveObject(session, query.from), query);
}

function columnsOf(session: Session, object: SObject, { select, aliases }: Query): Column[] {
  let unnamed = 0;
  return select.flatMap((item) => itemColumns({ session, object, aliases }, item, () => `expr${unnamed++}`));
}

function itemColumns(scope: Scope, item: SelectItem, nextName: () => string): Column[] {
  if (item.kind === 'typeof') return [column(item.relationship.path)];
  if (item.kind === 'subquery') return subqueryColumns(scope, item.query);
  const { expression, alias } = item;
  if (expression.kind === 'field') {
    const { hops, field } = resolveColumn(scope, expression);
    return [column(alias ? [alias] : [...hops.map(({ name }) => name), field.name])];
  }
  const [argument] = expression.args;
  if (!argument || argument.kind === 'literal') return [];
  if (expression.name === 'FIELDS') return [];
  if (isDisplayFunction(expression)) return itemColumns(scope, { ...item, expression: argument }, nextName);
  const displayName = `${expression.name.toLowerCase()}(${argument.kind === 'field' ? argument.path.join('.') : ''})`;
  return [{ ...column([alias ?? nextName()]), displayName, aggregate: true }];
}

function subqueryColumns({ session, object }: Scope, query: Query): Column[] {
  const written = query.from.path.at(-1)?.toLowerCase();
  const relationship = object.children.find(({ name }) => name?.toLowerCase() === written);
  const child = relationship && session.store.object(relationship.childObject);
  if (!relationship?.name || !child) return [];
  return [{ ...column([relationship.name]), aggregate: true, joinColumns: columnsOf(session, child, query) }];
}

function column([columnName = '', ...rest]: string[]): Column {
  return { columnName, displayName: columnName, aggregate: false, joinColumns: rest.length > 0 ? [column(rest)] : [] };
}
