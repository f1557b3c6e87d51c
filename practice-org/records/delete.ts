import { saveError } from '../errors.ts';
import { checkApprovalLock } from '../rules/locks.ts';
import type { SObject } from '../schema/model.ts';
import { checkUnique } from './checks.ts';
import { fieldGroups } from './field-groups.ts';
import { modifiedStamp } from './fill.ts';
import { formatDateTime } from './formats.ts';
import { recordName } from './read.ts';
import { checkLock, liveRow, recordRefused } from './save.ts';
import type { Session } from './session.ts';
import { recordAccess } from './sharing.ts';
import { updateParents } from './standard-objects.ts';
import type { Binned, Row } from './table.ts';

/** Moves a record to the recycle bin, with the children that cascade, and clears other lookups to it. */
export function deleteRecord(session: Session, object: SObject, id: string): void {
  const row = liveRow(session, object, id);
  if (!recordAccess(session, object, row).delete) throw recordRefused();
  checkApprovalLock(session, id);
  checkLock(session, id);
  session.store.atomically(() => moveToBin(session, object, row));
}

function moveToBin(session: Session, object: SObject, row: Row): void {
  const { store } = session;
  const entry: Binned = { row: { ...stamped(session, row), IsDeleted: true }, cascaded: [], unlinked: [] };
  store.remove(object, row.Id);
  store.setBinned(object, row.Id, entry);
  store.log({ operation: 'delete', object: object.name, id: row.Id, values: {} });
  for (const { childObject, field } of object.children) {
    const child = store.object(childObject);
    if (!child) continue;
    const table = store.table(child);
    for (const { Id } of table.find(field, row.Id)) {
      // An earlier cascade may have changed or deleted this child.
      const childRow = table.rows.get(Id);
      if (!childRow) continue;
      if (field.onParentDelete === 'restrict') {
        const message = `Your attempt to delete ${recordName(session, object, row)} could not be completed because it is associated with the following ${child.labelPlural.toLowerCase()}.: ${recordName(session, child, childRow)}\n`;
        throw saveError('DELETE_FAILED', message);
      }
      if (field.onParentDelete === 'cascade') {
        entry.cascaded.push(Id);
        moveToBin(session, child, childRow);
      } else {
        entry.unlinked.push({ id: Id, field });
        store.put(child, { ...childRow, [field.name]: null });
      }
    }
  }
  updateParents(session, object, row);
}

/** Brings a record back from the recycle bin, with the children that went with it and the lookups that were cleared. */
export function undeleteRecord(session: Session, object: SObject, id: string): void {
  const { store } = session;
  const entry = store.table(object).bin.get(id);
  if (!entry) throw saveError('UNDELETE_FAILED', 'Entity is not in the recycle bin');
  const deletedByUser = entry.row.LastModifiedById === session.user.id;
  if (!deletedByUser && !recordAccess(session, object, entry.row).delete) throw recordRefused();
  checkLock(session, id);
  const orphaned = fieldGroups(object).references.some(
    (field) => field.onParentDelete === 'cascade' && entry.row[field.name] && !store.locate(entry.row[field.name]),
  );
  if (orphaned) throw saveError('UNDELETE_FAILED', 'The parent of this record is deleted; undelete the parent first');
  store.atomically(() => dropDeadLookups(session, restore(session, object, entry)));
}

/** Returns the ids of all that came back. */
function restore(session: Session, object: SObject, entry: Binned): string[] {
  const { store } = session;
  const row = { ...stamped(session, entry.row), IsDeleted: false };
  checkUnique({ session, object, row });
  store.setBinned(object, row.Id, undefined);
  store.put(object, row);
  store.log({ operation: 'undelete', object: object.name, id: row.Id, values: {} });
  const children = entry.cascaded.flatMap((id) => {
    const child = store.objectOf(id);
    const binned = child && store.table(child).bin.get(id);
    return child && binned ? restore(session, child, binned) : [];
  });
  for (const { id, field } of entry.unlinked) {
    const child = store.locate(id);
    if (child && !child.row[field.name]) store.put(child.object, { ...child.row, [field.name]: row.Id });
  }
  updateParents(session, object, row);
  return [row.Id, ...children];
}

/** A parent may have been deleted while these records lay in the bin. */
function dropDeadLookups({ store }: Session, ids: string[]): void {
  for (const { object, row } of ids.flatMap((id) => store.locate(id) ?? [])) {
    const dead = fieldGroups(object).references.filter(({ name }) => row[name] && !store.locate(row[name]));
    if (dead.length > 0) store.put(object, { ...row, ...Object.fromEntries(dead.map(({ name }) => [name, null])) });
  }
}

function stamped(session: Session, row: Row): Row {
  return { ...row, ...modifiedStamp(session.user.id, formatDateTime(Date.now())) };
}
