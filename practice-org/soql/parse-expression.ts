import type { Call, Comparison, Condition, Expression, FieldPath, Literal, Operator, Query } from './ast.ts';
import { isDateRange } from './date-ranges.ts';
import { malformed } from './query-error.ts';
import type { Tokens } from './tokens.ts';

const MAX_DEPTH = 200;

const RESERVED = new Set(
  'AND ASC DESC EXCLUDES FALSE FOR FROM HAVING IN INCLUDES LIKE LIMIT NOT NULL NULLS OR SELECT TRUE UPDATE USING WHERE WITH'.split(
    ' ',
  ),
);

const FUNCTIONS =
  /^(COUNT(_DISTINCT)?|SUM|AVG|MIN|MAX|GROUPING|FIELDS|TOLABEL|FORMAT|CONVERT(CURRENCY|TIMEZONE)|DISTANCE|GEOLOCATION|(CALENDAR|FISCAL)_(MONTH|QUARTER|YEAR)|DAY_IN_WEEK|(DAY|WEEK)_IN_(MONTH|YEAR)|DAY_ONLY|HOUR_IN_DAY)$/;

export function isName(tokens: Tokens): boolean {
  return tokens.current.type === 'word' && !RESERVED.has(tokens.current.key);
}

export function parseName(tokens: Tokens): string {
  if (!isName(tokens)) throw tokens.unexpected();
  return tokens.take().text;
}

export function parsePath(tokens: Tokens): FieldPath {
  const { at } = tokens.current;
  const path = [parseName(tokens)];
  while (tokens.accept('.')) path.push(parseName(tokens));
  return { kind: 'field', path, at };
}

export function parseExpression(tokens: Tokens, depth = 0): Expression {
  const field = parsePath(tokens);
  if (field.path.length > 1 || depth > 3 || !tokens.accept('(')) return field;
  const argument = (): Expression | Literal =>
    isName(tokens) ? parseExpression(tokens, depth + 1) : parseLiteral(tokens);
  const args = tokens.current.key === ')' ? [] : tokens.list(argument);
  tokens.expect(')');
  const call: Call = { kind: 'call', name: field.path.join().toUpperCase(), args, at: field.at };
  if (!FUNCTIONS.test(call.name)) throw malformed(`Invalid aggregate function: ${field.path[0]}`, field.at);
  if (call.name === 'DISTANCE' || (call.name === 'GEOLOCATION' && depth === 0)) checkDistance(call);
  return call;
}

function checkDistance({ name, args: [from, to, unit], at }: Call): void {
  const hasPlaces = from?.kind === 'field' && to?.kind === 'call' && to.name === 'GEOLOCATION';
  if (name === 'DISTANCE' && hasPlaces && unit?.kind === 'literal' && /^(mi|km)$/i.test(unit.text)) return;
  throw malformed("DISTANCE takes a location field, a GEOLOCATION and a unit of 'mi' or 'km'", at);
}

function parseLiteral(tokens: Tokens): Literal {
  const { type, key, text, at } = tokens.current;
  if (key === ':') throw malformed('Bind variables only allowed in Apex code', at);
  if (type === 'symbol' || type === 'end') throw tokens.unexpected();
  tokens.take();
  if (type !== 'word') return { kind: 'literal', type, text: type === 'string' ? text.slice(1, -1) : text, at };
  if (key === 'NULL') return { kind: 'literal', type: 'null', text, at };
  if (key === 'TRUE' || key === 'FALSE') return { kind: 'literal', type: 'boolean', text: key, at };
  if (/^[A-Z]{3}\d+$/.test(key)) return { kind: 'literal', type: 'currency', text, at };
  const range = tokens.accept(':') ? `${key}:${tokens.take().text}` : key;
  if (!isDateRange(range)) throw malformed('Bind variables only allowed in Apex code', at);
  return { kind: 'literal', type: 'range', text: range, at };
}

/** SOQL gives AND, OR and NOT no precedence: one level of parentheses holds only one of the three. */
export function parseCondition(tokens: Tokens, subquery: () => Query, depth = 0): Condition {
  if (tokens.accept('NOT')) return { kind: 'not', term: parseTerm(tokens, subquery, depth) };
  const first = parseTerm(tokens, subquery, depth);
  const joiner = tokens.current.key;
  if (joiner !== 'AND' && joiner !== 'OR') return first;
  const terms = [first];
  while (tokens.accept(joiner)) terms.push(parseTerm(tokens, subquery, depth));
  if (tokens.current.key === 'AND' || tokens.current.key === 'OR') throw tokens.unexpected();
  return { kind: joiner === 'AND' ? 'and' : 'or', terms };
}

function parseTerm(tokens: Tokens, subquery: () => Query, depth: number): Condition {
  if (depth > MAX_DEPTH) throw malformed('Conditions are nested too deeply', tokens.current.at);
  if (tokens.current.key === '(') return tokens.parenthesized(() => parseCondition(tokens, subquery, depth + 1));
  return parseComparison(tokens, subquery);
}

function parseComparison(tokens: Tokens, subquery: () => Query): Comparison {
  const left = parseExpression(tokens);
  const operator = parseOperator(tokens);
  if (!['IN', 'NOT IN', 'INCLUDES', 'EXCLUDES'].includes(operator)) {
    return { kind: 'compare', left, operator, values: [parseLiteral(tokens)] };
  }
  if (tokens.current.key === ':') parseLiteral(tokens);
  return tokens.parenthesized(() =>
    tokens.current.key === 'SELECT' && operator.endsWith('IN')
      ? { kind: 'compare', left, operator, values: [], subquery: subquery() }
      : { kind: 'compare', left, operator, values: tokens.list(() => parseLiteral(tokens)) },
  );
}

function parseOperator(tokens: Tokens): Operator {
  if (tokens.accept('<>')) return '!=';
  if (tokens.accept('NOT')) return `NOT ${tokens.expect('IN')}`;
  return tokens.expect('=', '!=', '<', '<=', '>', '>=', 'LIKE', 'IN', 'INCLUDES', 'EXCLUDES');
}
