import { OrgError, saveError } from '../errors.ts';
import { assignOwner } from '../rules/assignment.ts';
import { addMemberStatuses } from '../rules/campaigns.ts';
import { checkDuplicates } from '../rules/duplicates.ts';
import { checkApprovalLock } from '../rules/locks.ts';
import { objectAccess } from '../schema/access.ts';
import type { SObject } from '../schema/model.ts';
import { checkPicklists, checkReferences, checkRequired, checkUnique, checkValidationRules } from './checks.ts';
import type { Draft } from './draft.ts';
import { fillAudit, fillDefaults, fillImplied, fillNames } from './fill.ts';
import { formatDateTime } from './formats.ts';
import { type RecordInput, readInput } from './input.ts';
import type { Session } from './session.ts';
import { recordAccess } from './sharing.ts';
import { checkStandardRules, fillStandardFields, updateParents } from './standard-objects.ts';
import type { Row } from './table.ts';

/** What happens to a record before it is stored, in order. */
const SAVE_STEPS: ((draft: Draft) => void)[] = [
  fillDefaults,
  checkReferences,
  fillImplied,
  fillStandardFields,
  fillNames,
  fillAudit,
  checkRequired,
  checkPicklists,
  checkStandardRules,
  checkValidationRules,
  checkDuplicates,
  checkUnique,
  assignOwner,
];

/** Creates a record as the session's user and returns its id. A refusal is an `OrgError`, and writes nothing. */
export function createRecord(session: Session, object: SObject, input: RecordInput): string {
  if (!objectAccess(session.user, object).create) throw objectRefused(object, 'inserted');
  const given = readInput(session, object, input, true);
  const row = { Id: session.store.newId(object.keyPrefix), ...given };
  save({ session, object, row, given, now: formatDateTime(Date.now()) });
  session.store.table(object).created++;
  return row.Id;
}

/** Changes a record as the session's user. A refusal is an `OrgError`, and writes nothing. */
export function updateRecord(session: Session, object: SObject, id: string, input: RecordInput): void {
  if (!objectAccess(session.user, object).edit) throw objectRefused(object, 'updated');
  const given = readInput(session, object, input, false);
  const before = liveRow(session, object, id);
  if (!recordAccess(session, object, before).edit) throw recordRefused();
  checkApprovalLock(session, id);
  save({ session, object, row: { ...before, ...given }, given, before, now: formatDateTime(Date.now()) });
}

function save(draft: Draft): void {
  const { session, object, row, given, before } = draft;
  checkLock(session, row.Id);
  for (const step of SAVE_STEPS) step(draft);
  session.store.put(object, row);
  session.store.log({ operation: before ? 'update' : 'create', object: object.name, id: row.Id, values: given });
  updateParents(session, object, row, draft.now);
  addMemberStatuses(draft);
}

/** The stored record that a write is aimed at. */
export function liveRow({ store }: Session, object: SObject, id: string): Row {
  const table = store.table(object);
  const row = table.rows.get(id);
  if (row) return row;
  if (table.bin.has(id)) throw new OrgError('ENTITY_IS_DELETED', 'entity is deleted', { status: 404, fields: [] });
  throw new OrgError('INVALID_CROSS_REFERENCE_KEY', 'invalid cross reference id', { status: 404, fields: [] });
}

export function checkLock(session: Session, id: string): void {
  if (session.rowsLocked) {
    throw saveError('UNABLE_TO_LOCK_ROW', `unable to obtain exclusive access to this record or 1 records: ${id}`);
  }
}

function objectRefused(object: SObject, verb: string): OrgError {
  return saveError('CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY', `entity type cannot be ${verb}: ${object.label}`);
}

export function recordRefused(): OrgError {
  return saveError('INSUFFICIENT_ACCESS_OR_READONLY', 'insufficient access rights on object id');
}
