import type { FieldDescribe } from '../../salesforce/org.ts';
import type { Resolved } from '../../salesforce/soql/resolve.ts';
import {
  type Comparison,
  comparisonsIn,
  type Literal,
  literalsOf,
  type Query,
  type Span,
  semiJoinOf,
  type Term,
} from '../../salesforce/soql/syntax.ts';

/** One place where a placeholder stands, and what may go there. */
export type Slot = Span & { name: string } & (
    | { takes: 'value' | 'list' | 'pattern'; field: FieldDescribe; object: string }
    | { takes: 'limit' | 'offset' | 'periods' | 'coordinate' }
  );

function placeholderName({ text }: Literal): string {
  return text.slice(1).trim();
}

/** Every placeholder of a query whose names all resolved, in the order of the text. */
export function slotsOf(query: Query, operands: Resolved['operands']): Slot[] {
  const { select, where, having, groupBy, orderBy, limit, offset } = query;
  const comparisons = [...comparisonsIn(where?.filter), ...comparisonsIn(having)];
  const subqueries = [
    ...select.filter((item) => item.kind === 'query'),
    ...comparisons.flatMap((each) => semiJoinOf(each) ?? []),
  ];
  const selected = select.flatMap((item) => {
    if (item.kind === 'typeof') return item.branches.flatMap(({ fields }) => fields);
    return item.kind === 'query' ? [] : [item];
  });
  return [
    ...[...selected, ...groupBy, ...orderBy, ...comparisons.map(({ left }) => left)].flatMap(argumentSlots),
    ...comparisons.flatMap((comparison) => comparisonSlots(comparison, operands)),
    ...subqueries.flatMap((subquery) => slotsOf(subquery, operands)),
    ...numberSlot(limit, 'limit'),
    ...numberSlot(offset, 'offset'),
  ].sort((a, b) => a.start - b.start);
}

function numberSlot(literal: Literal | undefined, takes: 'limit' | 'offset' | 'periods' | 'coordinate'): Slot[] {
  if (literal?.kind !== 'placeholder') return [];
  return [{ name: placeholderName(literal), start: literal.start, end: literal.end, takes }];
}

/** The only values that a function takes from outside are those of `GEOLOCATION(:latitude, :longitude)`. */
function argumentSlots(term: Term | Literal): Slot[] {
  if (term.kind === 'function') return term.args.flatMap(argumentSlots);
  return term.kind === 'name' ? [] : numberSlot(term, 'coordinate');
}

function comparisonSlots(comparison: Comparison, operands: Resolved['operands']): Slot[] {
  const { operator, right } = comparison;
  const operand = operands.get(comparison);
  const wholeList = /IN$|CLUDES$/.test(operator) && !Array.isArray(right);
  const takes = operator === 'LIKE' ? 'pattern' : wholeList ? 'list' : 'value';
  return literalsOf(comparison).flatMap((literal): Slot[] => {
    if (literal.kind !== 'placeholder' || !operand) return numberSlot(literal.count, 'periods');
    return [{ name: placeholderName(literal), start: literal.start, end: literal.end, takes, ...operand }];
  });
}
