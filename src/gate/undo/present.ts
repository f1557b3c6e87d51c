import type { Value } from '../../core/json.ts';
import { findField } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { readRecords, valueAt } from '../../salesforce/records.ts';
import { isStoredAs } from '../../tools/changes/compare.ts';
import { describeIfOpen, namingFields } from '../../tools/changes/names.ts';
import type { Batch, Write } from './history.ts';

/** A batch's records as they are now, those in the recycle bin included. */
export interface Present {
  /** Absent when the object is hidden from the user. */
  object: ObjectDescribe | undefined;
  records: Map<string, OrgRecord>;
}

export async function readBatch(org: OrgReader, batch: Batch): Promise<Present> {
  const object = await describeIfOpen(org, batch.object);
  if (!object) return { object, records: new Map() };
  const written = new Set(batch.trails.flatMap(({ writes }) => [...writes.keys()]));
  const fields = [...namingFields(object), ...written, 'IsDeleted'].filter((name) => findField(object, name));
  const values = batch.trails.map(({ id }) => id);
  const includeDeleted = fields.includes('IsDeleted');
  const records = await readRecords(org, { object: object.name, fields, values, includeDeleted });
  return { object, records: new Map(records.map((record) => [String(record.Id), record])) };
}

/** One written field of a record, set against what the calls did to it. */
export interface FieldState {
  /** What it holds once the undeletes are done. */
  value: Value;
  /** Whether that is still what the calls wrote last. */
  untouched: boolean;
  /** What it held before them or, if someone else changed it between two of them, what that person left. */
  original: Value;
  interrupted: boolean;
}

/** `returning` has the records that the undo takes out of the recycle bin. Lookups to them are then filled in again. */
export function stateOf(field: FieldDescribe, record: OrgRecord, writes: Write[], returning: Set<string>): FieldState {
  const relinked = (stored: Value, written: Value): Value =>
    stored === null && typeof written === 'string' && returning.has(written) ? written : stored;
  const holds = (stored: Value, written: Value): boolean => isStoredAs(field, relinked(stored, written), written);
  const latest = writes.at(-1)?.after ?? null;
  const stored = valueAt(record, field.name);
  const start = writes.findLastIndex(({ before }, at) => at === 0 || !holds(before, writes[at - 1]?.after ?? null));
  return {
    value: relinked(stored, latest),
    untouched: holds(stored, latest),
    original: writes[start]?.before ?? null,
    interrupted: start > 0,
  };
}
