import { objectAccess } from '../schema/access.ts';
import type { SObject } from '../schema/model.ts';
import type { Session } from './session.ts';
import type { Located } from './store.ts';
import type { Row } from './table.ts';

export interface RecordAccess {
  read: boolean;
  edit: boolean;
  delete: boolean;
  /** The owner's rights, which include giving the record away. */
  full: boolean;
}

const NONE = 0;
const READ = 1;
const EDIT = 2;
const FULL = 3;

/** What the user may do with one record: what sharing gives them, within their access to the object. */
export function recordAccess(session: Session, object: SObject, row: Row): RecordAccess {
  const allowed = objectAccess(session.user, object);
  const level = sharedLevel(session, object, row);
  return {
    read: allowed.read && level >= READ,
    edit: allowed.edit && level >= EDIT,
    delete: allowed.delete && level >= FULL,
    full: allowed.edit && level >= FULL,
  };
}

/** The live record with this id, if the user may read it. */
export function locateReadable(session: Session, id: unknown): Located | undefined {
  const found = session.store.locate(id);
  return found && recordAccess(session, found.object, found.row).read ? found : undefined;
}

/** A test for many rows of one object, which costs nothing when the user sees them all. */
export function readableRows(session: Session, object: SObject): (row: Row) => boolean {
  const { read, viewAll } = objectAccess(session.user, object);
  if (!read) return () => false;
  if (viewAll || object.sharing === 'Read' || object.sharing === 'ReadWrite') return () => true;
  return (row) => sharedLevel(session, object, row) >= READ;
}

/** Whether sharing lets the user add details to this record. */
export function isSharedForEdit(session: Session, { object, row }: Located): boolean {
  return sharedLevel(session, object, row) >= EDIT;
}

function sharedLevel(session: Session, object: SObject, row: Row): number {
  const { user } = session;
  const { viewAll, modifyAll } = objectAccess(user, object);
  if (modifyAll || row.OwnerId === user.id || user.groupIds.has(String(row.OwnerId))) return FULL;
  return Math.max(viewAll ? READ : NONE, defaultLevel(session, object, row));
}

function defaultLevel(session: Session, object: SObject, row: Row): number {
  if (object.sharing === 'Private') return NONE;
  if (object.sharing === 'Read') return READ;
  if (object.sharing === 'ReadWrite') return object.fields.has('ownerid') ? EDIT : FULL;
  const levels = object.sharingParents.flatMap((name) => {
    const parent = locateEvenIfDeleted(session, row[name]);
    return parent ? sharedLevel(session, parent.object, parent.row) : [];
  });
  if (levels.length === 0) return NONE;
  // Whoever may edit the parent may also delete its details.
  const level = Math.min(...levels);
  return level >= EDIT ? FULL : level;
}

function locateEvenIfDeleted({ store }: Session, id: unknown): Located | undefined {
  const object = typeof id === 'string' ? store.objectOf(id) : undefined;
  const row = object && store.table(object).bin.get(String(id))?.row;
  return object && row ? { object, row } : store.locate(id);
}
