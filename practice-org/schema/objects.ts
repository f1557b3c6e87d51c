import {
  ALWAYS_VISIBLE,
  checkbox,
  DEFAULTED,
  dateTime,
  defineField,
  type FieldSpec,
  type FieldSpecs,
  ID_LOOKUP,
  label,
  lookup,
  REQUIRED,
  SYSTEM,
  spaceOut,
  spec,
} from './fields.ts';
import type { Field, SObject } from './model.ts';

export type Objects = Map<string, SObject>;

export interface ObjectSpec extends Partial<Omit<SObject, 'fields'>> {
  keyPrefix: string;
  idLabel?: string;
  fields: FieldSpecs;
}

const STAMP = [SYSTEM, REQUIRED, DEFAULTED];

export const AUDIT_FIELDS: FieldSpecs = {
  CreatedDate: dateTime(...STAMP),
  CreatedById: lookup('User', ...STAMP),
  LastModifiedDate: dateTime(...STAMP),
  LastModifiedById: lookup('User', ...STAMP),
  SystemModstamp: dateTime(...STAMP),
};

/** What every object with a recycle bin ends with. */
export const RECORD_FIELDS: FieldSpecs = { IsDeleted: checkbox(SYSTEM, label('Deleted')), ...AUDIT_FIELDS };

export const USER_OWNER = lookup('User', REQUIRED, DEFAULTED);
export const USER_OR_QUEUE_OWNER = lookup(['Group', 'User'], REQUIRED, DEFAULTED);

export function defineObject(name: string, { fields, idLabel, ...given }: ObjectSpec): SObject {
  const singular = given.label ?? spaceOut(name);
  const object: SObject = {
    name,
    label: singular,
    labelPlural: `${singular}s`,
    custom: false,
    createable: true,
    updateable: true,
    deletable: true,
    searchable: false,
    activities: false,
    feedEnabled: false,
    sharing: 'ReadWrite',
    sharingParents: [],
    fields: new Map(),
    parents: new Map(),
    children: [],
    recordTypes: [],
    validationRules: [],
    ...given,
  };
  addField(object, 'Id', spec('id', { length: 18 }, label(idLabel ?? `${singular} ID`), ID_LOOKUP, ...STAMP));
  for (const [fieldName, fieldSpec] of Object.entries(fields)) addField(object, fieldName, fieldSpec);
  return object;
}

export function addField(object: SObject, name: string, fieldSpec: FieldSpec): Field {
  const field = defineField(object.name, name, fieldSpec);
  object.fields.set(name.toLowerCase(), field);
  if (field.relationshipName) object.parents.set(field.relationshipName.toLowerCase(), field);
  return field;
}

export function addRecordTypeField(object: SObject): void {
  if (!object.fields.has('recordtypeid')) addField(object, 'RecordTypeId', lookup('RecordType', ALWAYS_VISIBLE));
}

/** Lists each reference among the children of its targets. Call it once, when every field is in place. */
export function linkChildren(objects: Objects): void {
  for (const child of objects.values()) {
    for (const field of child.fields.values()) {
      for (const target of field.referenceTo) {
        const name = field.childRelationshipName;
        objects.get(target.toLowerCase())?.children.push({ childObject: child.name, field, name });
      }
    }
  }
}

/** The fields that a path such as `Account.Owner.Name` passes through, or undefined when it leads nowhere. */
export function resolvePath(objects: Objects, from: SObject, path: string): Field[] | undefined {
  const [step = '', ...rest] = path.toLowerCase().split('.');
  if (rest.length === 0) {
    const field = from.fields.get(step);
    return field && [field];
  }
  const reference = from.parents.get(step);
  for (const target of reference?.referenceTo ?? []) {
    const parent = objects.get(target.toLowerCase());
    const tail = parent && resolvePath(objects, parent, rest.join('.'));
    if (reference && tail) return [reference, ...tail];
  }
  return undefined;
}

/** A resolved path, spelt as the schema spells it. */
export function pathName(fields: Field[]): string {
  return fields.map((field, index) => (index < fields.length - 1 ? field.relationshipName : field.name)).join('.');
}
