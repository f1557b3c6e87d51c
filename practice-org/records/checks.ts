import { type OrgError, saveError } from '../errors.ts';
import type { Field } from '../schema/model.ts';
import { type Draft, isChanged } from './draft.ts';
import { fieldGroups } from './field-groups.ts';
import { recordTypeOf } from './fill.ts';
import { formulaScope, readPath } from './read.ts';
import { isSharedForEdit, recordAccess } from './sharing.ts';
import type { Located } from './store.ts';

export function checkRequired(draft: Draft): void {
  const { object, row, before, given } = draft;
  const missing = fieldGroups(object)
    .required.filter((field) => (row[field.name] ?? null) === null)
    .filter((field) => field.name in given || (!before && !field.defaultedOnCreate))
    .map((field) => field.name);
  if (missing.includes('OwnerId')) {
    throw saveError('INVALID_CROSS_REFERENCE_KEY', 'Owner ID: owner cannot be blank', 'OwnerId');
  }
  if (missing.length > 0) {
    throw saveError('REQUIRED_FIELD_MISSING', `Required fields are missing: [${missing.join(', ')}]`, ...missing);
  }
}

/** A restricted picklist takes only active values that the record type and the controlling field allow. */
export function checkPicklists(draft: Draft): void {
  const { session, object, row } = draft;
  for (const field of fieldGroups(object).picklists) {
    const { name, controllerName } = field;
    if (!field.restrictedPicklist || !row[name]) continue;
    const affected = [name, controllerName ?? name, 'RecordTypeId'].some((changed) => isChanged(draft, changed));
    if (!affected) continue;
    const offered = recordTypeOf(draft)?.picklists.get(name.toLowerCase())?.values;
    const controller = controllerName && String(readPath(session, object, row, controllerName));
    for (const chosen of field.type === 'multipicklist' ? String(row[name]).split(';') : [String(row[name])]) {
      const entry = field.picklistValues.find(({ value }) => value === chosen);
      if (
        entry?.active &&
        (!offered || offered.includes(chosen)) &&
        (!controller || entry.validFor?.includes(controller))
      ) {
        continue;
      }
      const message = `${field.label}: bad value for restricted picklist field: ${chosen}`;
      throw saveError('INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST', message, name);
    }
  }
}

export function checkReferences(draft: Draft): void {
  const { session, object, row, given } = draft;
  for (const field of fieldGroups(object).references) {
    const id = given[field.name];
    if (typeof id !== 'string' || !isChanged(draft, field.name)) continue;
    if (field.name === 'RecordTypeId') {
      checkRecordType(draft);
      continue;
    }
    const target = session.store.objectOf(id);
    if (!target || !field.referenceTo.includes(target.name)) {
      const message = `${field.label}: id value of incorrect type: ${id}`;
      throw saveError(target ? 'FIELD_INTEGRITY_EXCEPTION' : 'MALFORMED_ID', message, field.name);
    }
    if (session.store.table(target).bin.has(id)) throw saveError('ENTITY_IS_DELETED', 'entity is deleted');
    const parent = session.store.locate(id);
    if (!parent) throw saveError('INVALID_CROSS_REFERENCE_KEY', 'invalid cross reference id');
    if (field.name === 'OwnerId') checkOwner(draft, parent);
    else if (!mayReferTo(draft, field, parent)) throw crossReferenceRefused(id);
    if (target === object && leadsBackTo(draft, field, parent)) {
      const message = `${field.label}: this would make record ${row.Id} its own ancestor`;
      throw saveError('CIRCULAR_DEPENDENCY', message, field.name);
    }
  }
}

function mayReferTo({ session }: Draft, field: Field, parent: Located): boolean {
  return (
    recordAccess(session, parent.object, parent.row).read && (!field.masterDetail || isSharedForEdit(session, parent))
  );
}

function crossReferenceRefused(id: string): OrgError {
  const message = `insufficient access rights on cross-reference id: ${id.slice(0, 15)}`;
  return saveError('INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY', message);
}

/** Standard hierarchies allow no loop of any length; a custom lookup only may not point at its own record. */
function leadsBackTo({ session, row }: Draft, field: Field, parent: Located): boolean {
  if (field.custom) return parent.row.Id === row.Id;
  const seen = new Set<string>();
  for (
    let at: Located | undefined = parent;
    at && !seen.has(at.row.Id);
    at = session.store.locate(at.row[field.name])
  ) {
    seen.add(at.row.Id);
  }
  return seen.has(row.Id);
}

function checkOwner({ session, object, before }: Draft, owner: Located): void {
  if (before && !recordAccess(session, object, before).full) {
    throw saveError('INSUFFICIENT_ACCESS_OR_READONLY', 'insufficient access rights on object id');
  }
  if (owner.object.name === 'User' && owner.row.IsActive === false) {
    throw saveError(
      'INACTIVE_OWNER_OR_USER',
      `operation performed with inactive user [${owner.row.Id.slice(0, 15)}] as owner`,
    );
  }
  const queue = session.store.model.groups.find(({ id }) => id === owner.row.Id);
  if (owner.object.name === 'Group' && !queue?.objects.includes(object.name)) {
    throw saveError('INVALID_OPERATION', 'Queue not associated with this SObject type');
  }
}

function checkRecordType(draft: Draft): void {
  const { session, object, row } = draft;
  const type = recordTypeOf(draft);
  if (type?.active && session.user.permissions.recordTypes.has(`${object.name}.${type.developerName}`.toLowerCase()))
    return;
  const message = `Record Type ID: this ID value isn't valid for the user: ${row.RecordTypeId}`;
  throw saveError('INVALID_CROSS_REFERENCE_KEY', message, 'RecordTypeId');
}

export function checkValidationRules({ session, object, row, before }: Draft): void {
  if (object.validationRules.length === 0) return;
  const scope = { ...formulaScope(session, object, row), isNew: !before };
  if (before) scope.prior = (field) => readPath(session, object, before, field);
  const broken = object.validationRules.find((rule) => rule.formula.evaluate(scope) === true);
  if (broken)
    throw saveError('FIELD_CUSTOM_VALIDATION_EXCEPTION', broken.message, ...(broken.field ? [broken.field] : []));
}

export function checkUnique({ session, object, row }: Pick<Draft, 'session' | 'object' | 'row'>): void {
  for (const field of fieldGroups(object).unique) {
    const value = row[field.name] ?? null;
    if (value === null) continue;
    const other = session.store
      .table(object)
      .find(field, value)
      .find(({ Id }) => Id !== row.Id);
    if (!other) continue;
    const id = recordAccess(session, object, other).read ? other.Id.slice(0, 15) : '<unknown>';
    throw saveError(
      'DUPLICATE_VALUE',
      `duplicate value found: ${field.name} duplicates value on record with id: ${id}`,
    );
  }
}
