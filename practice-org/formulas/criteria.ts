/** The "field, operator, value" rows that roll-ups, assignment rules and approval processes filter with. */
import type { Field, Value } from '../schema/model.ts';

export interface Criterion {
  field: Field;
  /** The way to `field` from the record being tested. */
  path: string;
  operation: string;
  /** As an admin types it: several choices are separated by commas, and nothing at all means blank. */
  value: string;
}

export type Condition = (read: (path: string) => Value) => boolean;

type Comparable = string | number;

const includes = (actual: Comparable, wanted: Comparable): boolean => {
  const chosen = `${actual}`.split(';');
  return `${wanted}`.split(';').every((each) => chosen.includes(each));
};

const TESTS: Record<string, (actual: Comparable, wanted: Comparable) => boolean> = {
  equals: (actual, wanted) => actual === wanted,
  lessThan: (actual, wanted) => actual !== '' && actual < wanted,
  lessOrEqual: (actual, wanted) => actual !== '' && actual <= wanted,
  greaterThan: (actual, wanted) => actual !== '' && actual > wanted,
  greaterOrEqual: (actual, wanted) => actual !== '' && actual >= wanted,
  contains: (actual, wanted) => `${actual}`.includes(`${wanted}`),
  startsWith: (actual, wanted) => `${actual}`.startsWith(`${wanted}`),
  includes,
};
const OPPOSITES: Record<string, string> = { notEqual: 'equals', notContain: 'contains', excludes: 'includes' };

export const isNumeric = (field: Field): boolean => ['int', 'double', 'currency', 'percent'].includes(field.type);

/** The values that one criterion offers, in the form that a record holds them. Blank is null. */
export function choicesOf({ field, value }: Criterion): Value[] {
  if (field.type === 'boolean') return [/^(true|1)$/i.test(value)];
  if (value === '') return [null];
  if (isNumeric(field)) {
    const amount = Number(value.replaceAll(',', ''));
    if (Number.isNaN(amount)) throw new Error(`${field.name} is compared with "${value}", which is not a number`);
    return [amount];
  }
  if (field.type.startsWith('date') && !/^\d{4}-\d\d-\d\d/.test(value)) {
    throw new Error(`${field.name} is compared with "${value}"; only dates such as 2027-01-31 are understood`);
  }
  const choices = value.match(/"[^"]*"|[^,\s][^,]*/g) ?? [];
  return choices.map((choice) => choice.trim().replace(/^"(.*)"$/, '$1') || null);
}

function comparable(value: Value): Comparable {
  return typeof value === 'number' ? value : String(value ?? '').toLowerCase();
}

function toCondition(criterion: Criterion): Condition {
  const opposite = OPPOSITES[criterion.operation];
  const test = TESTS[opposite ?? criterion.operation];
  if (!test) throw new Error(`the operator "${criterion.operation}" is not supported`);
  const choices = choicesOf(criterion).map(comparable);
  return (read) => {
    const actual = comparable(read(criterion.path));
    return choices.some((wanted) => test(actual, wanted)) !== (opposite !== undefined);
  };
}

/** All the criteria together, or as `logic` (such as `1 AND (2 OR 3)`) joins them. */
export function compileCriteria(criteria: Criterion[], logic?: string): Condition {
  const conditions = criteria.map(toCondition);
  if (!logic) return (read) => conditions.every((holds) => holds(read));
  const tokens = logic.toUpperCase().match(/\w+|\S/g) ?? [];
  const unreadable = new Error(`the filter logic "${logic}" cannot be read`);

  function term(): Condition {
    const token = tokens.shift();
    if (token === 'NOT') {
      const holds = term();
      return (read) => !holds(read);
    }
    const found = token === '(' ? chain() : conditions[Number(token) - 1];
    if (!found || (token === '(' && tokens.shift() !== ')')) throw unreadable;
    return found;
  }
  function chain(): Condition {
    const terms = [term()];
    const joint = tokens[0];
    while ((joint === 'AND' || joint === 'OR') && tokens[0] === joint && tokens.shift()) terms.push(term());
    return (read) => (joint === 'OR' ? terms.some((holds) => holds(read)) : terms.every((holds) => holds(read)));
  }

  const whole = chain();
  if (tokens.length > 0) throw unreadable;
  return whole;
}
