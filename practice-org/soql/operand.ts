import type { Field, FieldType, Value } from '../schema/model.ts';
import type { Expression } from './ast.ts';

/** Something a query can show, test or sort by, read from a record or from a group of records. */
export interface Operand<Item> {
  /** Its type and flags. */
  field: Field;
  read(item: Item): Value;
}

export type Resolver<Item> = (expression: Expression) => Operand<Item>;

const NUMBER_TYPES = new Set<FieldType>(['int', 'double', 'currency', 'percent']);
const OTHER_TYPES = new Set<FieldType>([
  'id',
  'reference',
  'boolean',
  'date',
  'datetime',
  'time',
  'address',
  'location',
]);

export function isNumeric(field: Field): boolean {
  return NUMBER_TYPES.has(field.type);
}

export function isText(field: Field): boolean {
  return !isNumeric(field) && !OTHER_TYPES.has(field.type);
}

/** Describes a value that is worked out from `source`, such as its year or its count. */
export function derivedField(source: Field, name: string, type: FieldType): Field {
  return {
    ...source,
    name,
    type,
    picklistValues: [],
    caseSensitive: false,
    filterable: true,
    sortable: true,
    groupable: true,
  };
}

let collator: Intl.Collator | undefined;

/** Orders two values that are not null. Text ignores case and follows the alphabet; the rest is stored so that it sorts. */
export function comparer(field: Field): (a: Value, b: Value) => number {
  if (!isText(field)) return (a, b) => (a === b ? 0 : (a ?? 0) < (b ?? 0) ? -1 : 1);
  collator ??= new Intl.Collator('en', { sensitivity: 'accent' });
  const { compare } = collator;
  return (a, b) => compare(String(a), String(b));
}
