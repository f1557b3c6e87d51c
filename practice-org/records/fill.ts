import type { RecordType, Values } from '../schema/model.ts';
import { assign, type Draft, isChanged } from './draft.ts';
import { fieldGroups } from './field-groups.ts';
import { formulaScope } from './read.ts';

/** Gives a new record its owner, record type, default values and auto-numbers. */
export function fillDefaults(draft: Draft): void {
  const { session, object, row, before } = draft;
  if (before) return;
  const serial = session.store.table(object).created + 1;
  if (!('OwnerId' in row)) assign(draft, { OwnerId: session.user.id });
  const usualType = session.user.defaultRecordTypes.get(object.name.toLowerCase());
  if (usualType && !row.RecordTypeId) assign(draft, { RecordTypeId: usualType.id });
  for (const [name, { defaultValue }] of recordTypeOf(draft)?.picklists ?? []) {
    const field = object.fields.get(name);
    if (field && !(field.name in row))
      row[field.name] = defaultValue ?? (field.nillable ? null : (field.defaultValue ?? null));
  }
  for (const field of fieldGroups(object).defaulted) {
    if (field.name in row && (field.nillable || field.type === 'boolean' || row[field.name] !== null)) continue;
    row[field.name] =
      field.autoNumber?.(serial, new Date(draft.now)) ??
      field.defaultFormula?.evaluate(formulaScope(session, object, row)) ??
      field.defaultValue ??
      null;
  }
  // A custom record that was given no name is named after its id.
  if (object.custom && !row.Name) assign(draft, { Name: row.Id.slice(0, 15) });
}

/** Sets what a newly chosen picklist value implies, such as a stage's probability, unless the caller set that too. */
export function fillImplied(draft: Draft): void {
  for (const field of fieldGroups(draft.object).picklists) {
    if (!isChanged(draft, field.name)) continue;
    const implied = field.picklistValues.find(({ value }) => value === draft.row[field.name])?.implies ?? {};
    for (const name in implied) {
      if ((draft.given[name] ?? null) === null) assign(draft, { [name]: implied[name] ?? null });
    }
  }
}

export function fillNames({ session, object, row }: Draft): void {
  for (const field of fieldGroups(object).computedNames) {
    row[field.name] = field.formula?.evaluate(formulaScope(session, object, row)) ?? null;
  }
}

export function fillAudit(draft: Draft): void {
  const { session, now, before } = draft;
  if (!before) assign(draft, { CreatedDate: now, CreatedById: session.user.id });
  assign(draft, modifiedStamp(session.user.id, now));
}

export function modifiedStamp(userId: string, now: string): Values {
  return { LastModifiedDate: now, LastModifiedById: userId, SystemModstamp: now };
}

export function recordTypeOf({ object, row }: Draft): RecordType | undefined {
  return object.recordTypes.find(({ id }) => id === row.RecordTypeId);
}
