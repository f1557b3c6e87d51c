import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { longId } from '../../salesforce/ids.ts';
import type { ObjectDescribe } from '../../salesforce/org.ts';

/** The most records that one call may change. More than that is an import. */
export const MAX_RECORDS = 500;

const FAULTS_SHOWN = 5;

/** Checks every row, and reports the first few faults together so that one more call can repair them all. */
export function checkEach<Row, Checked>(rows: Row[], check: (row: Row) => Checked): Checked[] {
  const faults: { position: number; error: ReinsError }[] = [];
  const checked = rows.flatMap((row, index) => {
    try {
      return [check(row)];
    } catch (error) {
      if (!(error instanceof ReinsError) || rows.length === 1) throw error;
      faults.push({ position: index + 1, error });
      return [];
    }
  });
  const [first] = faults;
  if (!first) return checked;
  const shown = faults.slice(0, FAULTS_SHOWN);
  const facts = shown.map(({ position, error }) => `Record ${position}: ${error.message}`);
  if (faults.length > shown.length) facts.push(`${faults.length - shown.length} more records have faults.`);
  const next = [...new Set(shown.map(({ error }) => error.problem.next))].join(' ');
  throw ReinsError.from({ ...first.error.problem, message: facts.join(' '), next });
}

/** Takes one field out of a record, whatever letter case names it. */
export function takeField(record: JsonObject, name: string): [value: Json | undefined, rest: JsonObject] {
  const key = Object.keys(record).find((each) => each.toLowerCase() === name.toLowerCase());
  if (key === undefined) return [undefined, record];
  const { [key]: value, ...rest } = record;
  return [value, rest];
}

/** The long form of an id, provided that it is one of this object's. */
export function checkId(object: ObjectDescribe, given: Json | undefined): string {
  if (given === undefined || given === null) {
    throw new ReinsError('input', 'missing_id', 'The record has no Id.', 'Look the record up, and pass its Id.');
  }
  const id = longId(typeof given === 'string' ? given : JSON.stringify(given));
  if (!object.keyPrefix || id.startsWith(object.keyPrefix)) return id;
  const next = `Pass the id of a record of ${object.name}; those start with ${object.keyPrefix}.`;
  throw new ReinsError('input', 'wrong_object', `${id} is not an id of ${object.name}.`, next);
}

export function assertDistinct(keys: string[], what = 'id'): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) {
      const message = `The ${what} ${key} appears more than once.`;
      throw new ReinsError('input', 'duplicate_record', message, 'Name each record once.');
    }
    seen.add(key);
  }
}

export function notFound(object: string, ids: string[]): ReinsError {
  const more = ids.length > FAULTS_SHOWN ? ` and ${ids.length - FAULTS_SHOWN} more` : '';
  const message = `${object} ${ids.slice(0, FAULTS_SHOWN).join(', ')}${more}: no such record, or this user cannot see it.`;
  return new ReinsError('salesforce', 'record_not_found', message, 'Look the record up again, or tell the user.');
}
