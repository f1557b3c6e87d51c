/** The shape of a parsed query. Every `at` is an offset into the query's text, for error messages. */

export interface FieldPath {
  kind: 'field';
  path: string[];
  at: number;
}

export interface Call {
  kind: 'call';
  /** In upper case. */
  name: string;
  args: (Expression | Literal)[];
  at: number;
}

export type Expression = FieldPath | Call;

export interface Literal {
  kind: 'literal';
  type: 'string' | 'number' | 'currency' | 'boolean' | 'null' | 'date' | 'datetime' | 'time' | 'range';
  /** As written; for a string, what stands between the quotes, with its escapes. */
  text: string;
  at: number;
}

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=' | 'LIKE' | 'IN' | 'NOT IN' | 'INCLUDES' | 'EXCLUDES';

export interface Comparison {
  kind: 'compare';
  left: Expression;
  operator: Operator;
  /** One value, or the list of `IN`, `INCLUDES` and their opposites. Empty for a semi-join. */
  values: Literal[];
  subquery?: Query;
}

export type Condition = Comparison | { kind: 'and' | 'or'; terms: Condition[] } | { kind: 'not'; term: Condition };

export interface TypeOf {
  kind: 'typeof';
  relationship: FieldPath;
  branches: { object: FieldPath; fields: FieldPath[] }[];
  otherwise: FieldPath[];
}

export type SelectItem =
  { kind: 'expression'; expression: Expression; alias?: string } | { kind: 'subquery'; query: Query } | TypeOf;

export interface Ordering {
  expression: Expression;
  descending: boolean;
  nullsLast: boolean;
}

export interface Query {
  select: SelectItem[];
  from: FieldPath;
  /** The paths that names in the FROM clause stand for, by lower-case name; the object's own alias has an empty one. */
  aliases: Map<string, string[]>;
  scope?: string;
  where?: Condition;
  groupBy: Expression[];
  subtotals?: 'ROLLUP' | 'CUBE';
  having?: Condition;
  orderBy: Ordering[];
  limit?: number;
  offset?: number;
  /** Clauses such as `WITH USER_MODE` and `FOR VIEW`, in upper case. */
  modifiers: string[];
}
