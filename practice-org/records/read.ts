import type { Field, FormulaScope, RollUp, SObject, Value } from '../schema/model.ts';
import type { Session } from './session.ts';
import type { Row } from './table.ts';

const PEOPLE = new Set(['Contact', 'Lead', 'User']);

/**
 * Whether rows hold the field's value. Formulas and roll-ups are worked out when read, so they are never out of date.
 * A person's full name depends on that record alone, and is stored so that it can be indexed.
 */
export function isStored(field: Field): boolean {
  return !field.rollUp && (!field.formula || (field.nameField && PEOPLE.has(field.object)));
}

/** A field's value, without regard to what the user may see. */
export function readField(session: Session, object: SObject, row: Row, field: Field): Value {
  const value = isStored(field) ? row[field.name] : compute(session, object, row, field);
  return value ?? (field.type === 'boolean' ? false : null);
}

function compute(session: Session, object: SObject, row: Row, field: Field): Value | undefined {
  return field.rollUp
    ? rollUp(session, row, field.rollUp)
    : field.formula?.evaluate(formulaScope(session, object, row));
}

/** A field of the record or of a parent, such as `Account.Owner.Name`, without regard to what the user may see. */
export function readPath(session: Session, object: SObject, row: Row, path: string): Value {
  const dot = path.indexOf('.');
  if (dot < 0) {
    const field = object.fields.get(path.toLowerCase());
    return field ? readField(session, object, row, field) : null;
  }
  const reference = object.parents.get(path.slice(0, dot).toLowerCase());
  const parent = reference && session.store.locate(row[reference.name]);
  return parent ? readPath(session, parent.object, parent.row, path.slice(dot + 1)) : null;
}

export function formulaScope(session: Session, object: SObject, row: Row): FormulaScope {
  return {
    user: session.user,
    read: (path) => readPath(session, object, row, path),
    readUser: (path) => {
      const user = session.store.locate(session.user.id);
      return user ? readPath(session, user.object, user.row, path) : null;
    },
  };
}

/** What people call the record: its name, or the number or subject that stands for one. */
export function recordName(session: Session, object: SObject, row: Row): Value {
  const field = object.fields.get('name') ?? [...object.fields.values()].find(({ nameField }) => nameField);
  return field ? readField(session, object, row, field) : null;
}

function rollUp(session: Session, parent: Row, summary: RollUp): Value {
  const child = session.store.object(summary.childObject);
  const foreignKey = child?.fields.get(summary.foreignKey.toLowerCase());
  if (!child || !foreignKey) return null;
  const rows = session.store
    .table(child)
    .find(foreignKey, parent.Id)
    .filter((row) => summary.includes((path) => readPath(session, child, row, path)));
  if (summary.operation === 'count') return rows.length;
  const values = rows.flatMap((row) => readPath(session, child, row, summary.field ?? '') ?? []);
  if (summary.operation === 'sum') return sum(values);
  if (values.length === 0) return null;
  return values.reduce((best, value) => (value < best === (summary.operation === 'min') ? value : best));
}

/** Salesforce adds decimals exactly, so the noise of binary fractions is rounded away. */
export function sum(values: Value[]): number {
  return values.reduce<number>((total, value) => decimal(total + Number(value)), 0);
}

export function decimal(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}
