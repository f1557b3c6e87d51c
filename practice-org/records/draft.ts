import type { SObject, Values } from '../schema/model.ts';
import type { Session } from './session.ts';
import type { Row } from './table.ts';

/** A record on its way through a save. Each step may change `row`, or refuse by throwing an `OrgError`. */
export interface Draft {
  session: Session;
  object: SObject;
  row: Values & { Id: string };
  /** What the caller set. */
  given: Values;
  /** The record as stored; absent when it is new. */
  before?: Row;
  /** The time of the save, as a stored date-time. */
  now: string;
}

export function isChanged({ row, before }: Draft, field: string): boolean {
  return (row[field] ?? null) !== (before?.[field] ?? null);
}

/** Sets those of the values that the object has a field for. */
export function assign({ object, row }: Draft, values: Values): void {
  for (const name in values) {
    if (object.fields.has(name.toLowerCase())) row[name] = values[name] ?? null;
  }
}
