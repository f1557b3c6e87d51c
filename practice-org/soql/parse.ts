import { OrgError } from '../errors.ts';
import type { FieldPath, Ordering, Query, SelectItem, TypeOf } from './ast.ts';
import { isName, parseCondition, parseExpression, parseName, parsePath } from './parse-expression.ts';
import { malformed } from './query-error.ts';
import { Tokens } from './tokens.ts';

const MAX_LENGTH = 100_000;
const MAX_LEVELS = 5;

/** Checks a query's syntax alone: names are looked up when it runs. */
export function parseQuery(soql: string): Query {
  if (soql.length > MAX_LENGTH)
    throw new OrgError('MALFORMED_QUERY', `SOQL statements cannot be longer than ${MAX_LENGTH} characters`);
  const tokens = new Tokens(soql);
  if (tokens.current.key !== 'SELECT')
    throw new OrgError('MALFORMED_QUERY', `unexpected token: ${tokens.current.text || '<EOF>'}`);
  const query = parseSelect(tokens, 1);
  if (tokens.current.type !== 'end') throw tokens.unexpected();
  return query;
}

function parseSelect(tokens: Tokens, level: number): Query {
  if (level > MAX_LEVELS)
    throw malformed(`Queries cannot be nested more than ${MAX_LEVELS} levels deep`, tokens.current.at);
  const subquery = (): Query => parseSelect(tokens, level + 1);
  tokens.expect('SELECT');
  const select = tokens.list(() => parseSelectItem(tokens, subquery));
  tokens.expect('FROM');
  const query: Query = { select, ...parseFrom(tokens), groupBy: [], orderBy: [], modifiers: [] };
  if (tokens.accept('USING') && tokens.expect('SCOPE')) query.scope = parseName(tokens).toLowerCase();
  if (tokens.accept('WHERE')) query.where = parseCondition(tokens, subquery);
  while (tokens.accept('WITH')) query.modifiers.push(`WITH ${parseWith(tokens)}`);
  if (tokens.accept('GROUP') && tokens.expect('BY')) {
    parseGroupBy(tokens, query);
    if (tokens.accept('HAVING')) query.having = parseCondition(tokens, subquery);
  }
  if (tokens.accept('ORDER') && tokens.expect('BY')) query.orderBy = tokens.list(() => parseOrdering(tokens));
  if (tokens.accept('LIMIT')) query.limit = parseCount(tokens);
  if (tokens.accept('OFFSET')) query.offset = parseCount(tokens);
  if (tokens.accept('FOR')) query.modifiers.push(`FOR ${tokens.expect('VIEW', 'REFERENCE', 'UPDATE')}`);
  if (tokens.accept('UPDATE'))
    query.modifiers.push(...tokens.list(() => `UPDATE ${tokens.expect('TRACKING', 'VIEWSTAT')}`));
  return query;
}

function parseSelectItem(tokens: Tokens, subquery: () => Query): SelectItem {
  if (tokens.current.key === '(') return { kind: 'subquery', query: tokens.parenthesized(subquery) };
  if (tokens.accept('TYPEOF')) return parseTypeOf(tokens);
  const expression = parseExpression(tokens);
  return { kind: 'expression', expression, alias: isName(tokens) ? parseName(tokens) : undefined };
}

function parseTypeOf(tokens: Tokens): TypeOf {
  const fields = (): FieldPath[] => tokens.list(() => parsePath(tokens));
  const relationship = parsePath(tokens);
  const branches: TypeOf['branches'] = [];
  do {
    tokens.expect('WHEN');
    const object = parsePath(tokens);
    tokens.expect('THEN');
    branches.push({ object, fields: fields() });
  } while (tokens.current.key === 'WHEN');
  const otherwise = tokens.accept('ELSE') ? fields() : [];
  tokens.expect('END');
  return { kind: 'typeof', relationship, branches, otherwise };
}

/** `FROM Contact c, c.Account a` names the object `c` and its parent `a`. */
function parseFrom(tokens: Tokens): Pick<Query, 'from' | 'aliases'> {
  const aliases = new Map<string, string[]>();
  const readAlias = (path: string[]): void => {
    const startsClause =
      tokens.current.type === 'word' && (tokens.following.key === 'BY' || tokens.following.type === 'number');
    if (tokens.accept('AS') || (isName(tokens) && !startsClause)) aliases.set(parseName(tokens).toLowerCase(), path);
  };
  const from = parsePath(tokens);
  readAlias([]);
  while (tokens.accept(',')) {
    const [head = '', ...rest] = parsePath(tokens).path;
    readAlias([...(aliases.get(head.toLowerCase()) ?? [head]), ...rest]);
  }
  return { from, aliases };
}

function parseWith(tokens: Tokens): string {
  const mode = tokens.expect('SECURITY_ENFORCED', 'USER_MODE', 'SYSTEM_MODE', 'DATA');
  if (mode !== 'DATA') return mode;
  tokens.expect('CATEGORY');
  do {
    parseName(tokens);
    tokens.expect('AT', 'ABOVE', 'BELOW', 'ABOVE_OR_BELOW');
    if (isName(tokens)) parseName(tokens);
    else tokens.parenthesized(() => tokens.list(() => parseName(tokens)));
  } while (tokens.accept('AND'));
  return 'DATA CATEGORY';
}

function parseGroupBy(tokens: Tokens, query: Query): void {
  const expressions = (): Query['groupBy'] => tokens.list(() => parseExpression(tokens));
  query.subtotals = (['ROLLUP', 'CUBE'] as const).find((key) => tokens.accept(key));
  query.groupBy = query.subtotals ? tokens.parenthesized(expressions) : expressions();
}

function parseOrdering(tokens: Tokens): Ordering {
  const expression = parseExpression(tokens);
  const descending = !tokens.accept('ASC') && tokens.accept('DESC');
  return { expression, descending, nullsLast: tokens.accept('NULLS') && tokens.expect('FIRST', 'LAST') === 'LAST' };
}

function parseCount(tokens: Tokens): number {
  if (!/^\d+$/.test(tokens.current.text)) throw tokens.unexpected();
  return Number(tokens.take().text);
}
