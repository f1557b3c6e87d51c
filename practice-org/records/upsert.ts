import { notFound, OrgError, saveError } from '../errors.ts';
import { objectAccess } from '../schema/access.ts';
import type { Field, SObject, Value } from '../schema/model.ts';
import { coerce } from './coerce.ts';
import { type RecordInput, takeField } from './input.ts';
import { createRecord, updateRecord } from './save.ts';
import type { Session } from './session.ts';

/** The key matched several records, so nothing was written. */
export class AmbiguousKey extends OrgError {
  readonly ids: string[];

  constructor(key: Field, ids: string[]) {
    const message = `${key.label}: more than one record found for external id field: [${ids.join(', ')}]`;
    super('DUPLICATE_EXTERNAL_ID', message, { fields: [key.name] });
    this.ids = ids;
  }
}

/** Updates the record whose `key` has the value in `input`, or creates one. `key` comes from `keyField`. */
export function upsertRecord(
  session: Session,
  object: SObject,
  key: Field,
  input: RecordInput,
  updateOnly = false,
): { id: string; created: boolean } {
  // Without this, the outcome would tell the user about records that they cannot see.
  if (key.externalId && !key.unique && !objectAccess(session.user, object).viewAll) {
    const message = `Upsert requires view all data on a non-unique custom index: ${key.name}`;
    throw saveError('INSUFFICIENT_ACCESS', message);
  }
  const { value: raw, rest } = takeField(input, key.name);
  const value = coerce(key, raw);
  if (value === null && key.name !== 'Id') throw saveError('MISSING_ARGUMENT', `${key.name} not specified`);
  const id = key.name === 'Id' ? value : matchingId(session, object, key, value);
  if (id !== null) {
    updateRecord(session, object, String(id), rest);
    return { id: String(id), created: false };
  }
  if (updateOnly) throw notFound();
  return { id: createRecord(session, object, key.name === 'Id' ? rest : input), created: true };
}

function matchingId(session: Session, object: SObject, key: Field, value: Value): string | null {
  const ids = session.store
    .table(object)
    .find(key, value)
    // Only a unique field may ignore case here.
    .filter((row) => key.unique || row[key.name] === value)
    .map((row) => row.Id);
  if (ids.length > 1) throw new AmbiguousKey(key, ids);
  return ids[0] ?? null;
}
