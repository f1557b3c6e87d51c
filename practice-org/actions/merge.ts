import { saveError } from '../errors.ts';
import { parseId } from '../records/formats.ts';
import { readField } from '../records/read.ts';
import { type Session, visibleField, visibleParent } from '../records/session.ts';
import { locateReadable } from '../records/sharing.ts';
import type { Located } from '../records/store.ts';

/** The record that an action's input names, if the user may read it. */
export function namedRecord(session: Session, id: unknown): Located {
  const record = locateReadable(session, parseId(String(id)));
  if (!record) throw saveError('INVALID_CROSS_REFERENCE_KEY', `No record that you can see has the id ${id}`);
  return record;
}

/** The text of a merge field such as `Account.Name`. What the user cannot see merges as nothing. */
export function mergeText(session: Session, record: Located | undefined, path: string): string {
  if (!record) return '';
  const [step = '', ...rest] = path.split('.');
  const { object, row } = record;
  if (rest.length > 0) {
    const reference = visibleParent(session, object, step);
    return mergeText(session, reference && locateReadable(session, row[reference.name]), rest.join('.'));
  }
  const field = visibleField(session, object, step);
  return String((field && readField(session, object, row, field)) ?? '');
}
