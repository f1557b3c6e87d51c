import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { fieldOf, isIdField } from '../fields.ts';
import { shortId } from '../ids.ts';
import type { FieldDescribe, ObjectDescribe } from '../org.ts';
import { charactersOf, checkLiteral, checkOperator, literalKindOf, literalValue, unescaped } from './comparisons.ts';
import { soqlLiteral } from './literals.ts';
import { parseFilter } from './parse.ts';
import { type Comparison, comparisonsIn, type Filter, type Literal, literalsOf, placed, semiJoinOf } from './syntax.ts';

/** What `:user.id` and `:record.id` stand for. */
export interface Bindings {
  userId: string;
  recordId?: string | undefined;
}

/** A `where`: a record's own fields compared with values. Salesforce and Reins can each decide it, and agree. */
export interface Condition {
  /** The fields that it reads, in the org's casing. */
  fields: string[];
  /** Whether it uses `:record.id`. */
  needsRecord: boolean;
  /** In brackets, ready to be joined with AND. A `prefix` such as `Account.` goes before each field. */
  toSoql(bindings: Bindings, prefix?: string): string;
  /** A comparison of a field that is absent from `values` is false; pass null for one that is empty. */
  matches(values: Readonly<Record<string, Json | undefined>>, bindings: Bindings): boolean;
}

type Test = Pick<Condition, 'toSoql' | 'matches'>;

/** Throws a `SoqlError` that says where the text is wrong. */
export function parseCondition(source: string, object: ObjectDescribe): Condition {
  const filter = parseFilter(source);
  const fields = new Set<string>();

  function compile(node: Filter): Test {
    try {
      if (node.kind === 'NOT') throw unsupported('NOT', 'Use != or NOT IN.');
      if (node.kind !== 'comparison') return joined(node.kind, node.terms.map(compile));
      const field = checkedField(node, object);
      fields.add(field.name);
      return compared(field, node);
    } catch (error) {
      throw placed(source, node, error);
    }
  }

  const test = compile(filter);
  const needsRecord = comparisonsIn(filter)
    .flatMap(literalsOf)
    .some(({ text }) => text === ':record.id');
  return { ...test, fields: [...fields], needsRecord };
}

function unsupported(what: string, next: string): ReinsError {
  return new ReinsError('input', 'invalid_condition', `A where cannot use ${what}.`, next);
}

function checkedField(comparison: Comparison, object: ObjectDescribe): FieldDescribe {
  const { left, operator } = comparison;
  if (left.kind !== 'name' || left.text.includes('.') || semiJoinOf(comparison)) {
    throw unsupported(
      'a function, a related record or a subquery',
      `Compare a field of ${object.name} itself, such as a formula field.`,
    );
  }
  const field = fieldOf(object, left.text);
  if (!field.filterable || field.type === 'address' || field.type === 'location') {
    throw unsupported(`${field.name}, which Salesforce cannot compare`, 'Choose another field.');
  }
  checkOperator(field, operator);
  if (/[<>]/.test(operator) && literalKindOf(field) === 'string') {
    throw unsupported(`${operator} on text, whose order depends on the user`, 'Use =, IN or LIKE.');
  }
  for (const literal of literalsOf(comparison)) checkValue(field, comparison, literal);
  return field;
}

function checkValue(field: FieldDescribe, { operator }: Comparison, literal: Literal): void {
  if (literal.kind === 'relative' || literal.kind === 'money') {
    throw unsupported(literal.text, 'Compare with a fixed value, or use a formula field that makes this comparison.');
  }
  if (literal.kind === 'null' && !/^(!?=|(NOT )?IN)$/.test(operator))
    throw unsupported(`${operator} null`, 'Use = null or != null.');
  if (literal.kind !== 'placeholder') {
    checkLiteral(field, operator, literal);
  } else if (literal.text !== ':user.id' && literal.text !== ':record.id') {
    throw unsupported(literal.text, 'Its only placeholders are :user.id and :record.id.');
  } else if (literalKindOf(field) !== 'string' || operator === 'LIKE') {
    throw unsupported(
      `${literal.text} with ${field.name} ${operator}`,
      'Compare it with a lookup field, using = or !=.',
    );
  }
}

function joined(kind: 'AND' | 'OR', tests: Test[]): Test {
  return {
    toSoql: (bindings, prefix) => `(${tests.map((test) => test.toSoql(bindings, prefix)).join(` ${kind} `)})`,
    matches: (values, bindings) => tests[kind === 'AND' ? 'every' : 'some']((test) => test.matches(values, bindings)),
  };
}

function boundId({ text }: Literal, { userId, recordId }: Bindings): string {
  const id = text === ':user.id' ? userId : recordId;
  if (id) return id;
  throw new ReinsError(
    'agent',
    'record_needed',
    'This needs a context record, and there is none.',
    'Open a record first.',
  );
}

function compared(field: FieldDescribe, comparison: Comparison): Test {
  const { operator } = comparison;
  const literals = literalsOf(comparison);
  const pattern = operator === 'LIKE' && literals[0] ? likePattern(field, literals[0]) : undefined;
  return {
    toSoql(bindings, prefix = '') {
      const printed = literals.map((each) =>
        each.kind === 'placeholder' ? soqlLiteral(field, boundId(each, bindings)) : each.text,
      );
      return `(${prefix}${field.name} ${operator} ${/IN$|CLUDES$/.test(operator) ? `(${printed.join(',')})` : printed[0]})`;
    },
    matches(values, bindings) {
      const value = values[field.name];
      if (value === undefined) return false;
      const actual = comparable(field, value);
      if (pattern) return actual !== null && isLike(String(actual), pattern);
      const wanted = literals.map((each) =>
        comparable(field, each.kind === 'placeholder' ? boundId(each, bindings) : literalValue(each)),
      );
      return holds(actual, operator, wanted);
    },
  };
}

type Comparable = string | number | boolean | null;

function folded(field: FieldDescribe, text: string): string {
  return field.caseSensitive ? text : text.toLowerCase();
}

/** The form in which values that Salesforce holds equal are identical. Empty text is null, and a checkbox never is. */
function comparable(field: FieldDescribe, value: Json): Comparable {
  const kind = literalKindOf(field);
  if (kind === 'boolean') return value === true || value === 'true';
  if (value === null || value === '') return null;
  const text = String(value);
  if (kind === 'number') return Number(value);
  if (kind === 'date' || kind === 'datetime') return Date.parse(text);
  if (kind === 'time') return Date.parse(`1970-01-01T${text.replace(/Z?$/, 'Z')}`);
  if (isIdField(field)) return shortId(text);
  return field.type === 'multipicklist' ? folded(field, text).split(';').sort().join(';') : folded(field, text);
}

/** SOQL's logic has two values: null equals null, differs from all else, and is neither less nor more. */
function holds(actual: Comparable, operator: Comparison['operator'], wanted: Comparable[]): boolean {
  const [bound = null] = wanted;
  switch (operator) {
    case '=':
    case 'IN':
      return wanted.includes(actual);
    case '!=':
    case 'NOT IN':
      return !wanted.includes(actual);
    case 'INCLUDES':
    case 'EXCLUDES': {
      const chosen = actual === null ? [] : String(actual).split(';');
      const included = wanted.some((all) =>
        String(all)
          .split(';')
          .every((one) => chosen.includes(one)),
      );
      return included === (operator === 'INCLUDES');
    }
    default:
      if (actual === null || bound === null) return false;
      return (
        (operator.includes('=') && actual === bound) || (operator.startsWith('<') ? actual < bound : actual > bound)
      );
  }
}

/** The runs between a pattern's `%` signs, as characters. `_` is undefined. */
type LikePattern = (string | undefined)[][];

function likePattern(field: FieldDescribe, literal: Literal): LikePattern {
  const runs: LikePattern = [[]];
  for (const character of charactersOf(literal)) {
    if (character === '%') runs.push([]);
    else if (character === '_') runs.at(-1)?.push(undefined);
    else runs.at(-1)?.push(...folded(field, /^\\[%_]$/.test(character) ? character.slice(1) : unescaped(character)));
  }
  return runs;
}

/** Places each run as early as it fits. A regular expression could backtrack for minutes on a record's text. */
function isLike(text: string, runs: LikePattern): boolean {
  const characters = [...text];
  let from = 0;
  return runs.every((run, index) => {
    const latest = characters.length - run.length;
    const earliest = index === runs.length - 1 ? Math.max(from, latest) : from;
    for (let at = earliest; at <= (index === 0 ? Math.min(0, latest) : latest); at++) {
      if (!run.every((character, offset) => character === undefined || character === characters[at + offset])) continue;
      from = at + run.length;
      return true;
    }
    return false;
  });
}
