import { type Problem, ReinsError } from '../../core/errors.ts';
import { OrgError } from '../org.ts';

/** Offsets into the source. Every node has them, so that an error can point and a value can be spliced in. */
export interface Span {
  start: number;
  end: number;
}

/** A field, a relationship path or an object, as written. */
export interface Name extends Span {
  kind: 'name';
  text: string;
}

export interface Literal extends Span {
  /** `relative` is a range such as `TODAY` or `LAST_N_DAYS:7`; `money` is an amount such as `USD500`. */
  kind: 'string' | 'number' | 'boolean' | 'null' | 'date' | 'datetime' | 'time' | 'relative' | 'money' | 'placeholder';
  /** As written, with quotes or colon. */
  text: string;
  /** The placeholder in `LAST_N_DAYS:days`. */
  count?: Literal;
}

export interface FunctionCall extends Span {
  kind: 'function';
  /** In capitals. */
  name: string;
  args: (Term | Literal)[];
}

export type Term = Name | FunctionCall;

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=' | 'LIKE' | 'IN' | 'NOT IN' | 'INCLUDES' | 'EXCLUDES';

export interface Comparison extends Span {
  kind: 'comparison';
  left: Term;
  operator: Operator;
  /** An array is a list in brackets. */
  right: Literal | Literal[] | Query;
}

/** A span includes the brackets around the filter. */
export type Filter = Comparison | (Span & { kind: 'AND' | 'OR' | 'NOT'; terms: Filter[] });

export interface TypeOf extends Span {
  kind: 'typeof';
  relationship: Name;
  /** The ELSE branch has no object. */
  branches: { object?: Name; fields: Term[] }[];
}

export type Selected = (Term & { alias?: string }) | TypeOf | Query;

export interface Query extends Span {
  kind: 'query';
  select: Selected[];
  /** An object or, in a child subquery, a relationship. */
  from: Name;
  /** What each alias, in lower case, stands for: nothing for the object itself, or a path from it. */
  aliases: Map<string, string>;
  /** Where `from` and its aliases end. */
  aliasesEnd: number;
  /** `USING SCOPE`. */
  scope?: Span;
  /** The WITH clauses that filter by something other than a field. */
  otherFilters: Span[];
  /** The span includes the keyword. */
  where?: Span & { filter: Filter };
  groupBy: Term[];
  having?: Filter;
  orderBy: Term[];
  limit?: Literal;
  offset?: Literal;
  /** Clauses that only Apex takes, and that ask for what the API does anyway. They are not sent. */
  redundant: Span[];
}

/** A mistake at a known place in a query or condition. */
export class SoqlError extends ReinsError {
  readonly span: Span;

  constructor(
    source: string,
    { start, end }: Span,
    { layer = 'input', code, message, next }: Omit<Problem, 'layer'> & Partial<Problem>,
  ) {
    const before = source.slice(0, start).split('\n');
    const column = `column ${(before.at(-1)?.length ?? 0) + 1}`;
    const place = source.trim().includes('\n') ? `line ${before.length}, ${column}` : column;
    super(layer, code, `${message.replace(/\.$/, '')} (at ${place}).`, next);
    this.span = { start, end };
  }
}

export const MAX_STATEMENT = 100_000;

export function checkLength(soql: string): void {
  if (soql.length <= MAX_STATEMENT) return;
  const message = `The query has ${soql.length} characters, and Salesforce takes ${MAX_STATEMENT}.`;
  throw new ReinsError('input', 'query_too_long', message, 'Ask for fewer values at a time.');
}

/** Gives a refusal the place that it is about. A failure that is not the query's fault is thrown on. */
export function placed(source: string, span: Span, error: unknown): SoqlError {
  if (error instanceof SoqlError) return error;
  const outage = error instanceof OrgError && error.status !== 404;
  if (outage || !(error instanceof ReinsError)) throw error;
  return new SoqlError(source, span, error.problem);
}

export function isAggregate({ groupBy, select }: Query): boolean {
  return groupBy.length > 0 || select.some((item) => item.kind === 'function' && AGGREGATES.has(item.name));
}

export const AGGREGATES = new Set(['COUNT', 'COUNT_DISTINCT', 'SUM', 'AVG', 'MIN', 'MAX']);

export function comparisonsIn(filter: Filter | undefined): Comparison[] {
  if (!filter) return [];
  return filter.kind === 'comparison' ? [filter] : filter.terms.flatMap(comparisonsIn);
}

/** The values on the right of a comparison. A semi-join has none. */
export function literalsOf({ right }: Comparison): Literal[] {
  if (Array.isArray(right)) return right;
  return right.kind === 'query' ? [] : [right];
}

export function semiJoinOf({ right }: Comparison): Query | undefined {
  return !Array.isArray(right) && right.kind === 'query' ? right : undefined;
}
