/** The vocabulary that objects are written in: one function per field type, and traits to adjust its defaults. */
import type { Field, FieldType, FormulaScope, PicklistValue, Value } from './model.ts';

export type Traits = Partial<Field>;
export type FieldSpec = Traits & { type: FieldType };
export type FieldSpecs = Record<string, FieldSpec>;

/** Field-level security does not apply. */
export const ALWAYS_VISIBLE: Traits = { permissionable: false };
export const REQUIRED: Traits = { nillable: false, ...ALWAYS_VISIBLE };
export const READ_ONLY: Traits = { createable: false, updateable: false };
export const SYSTEM: Traits = { ...READ_ONLY, ...ALWAYS_VISIBLE };
export const DEFAULTED: Traits = { defaultedOnCreate: true };
export const SET_ONCE: Traits = { updateable: false };
export const RESTRICTED: Traits = { restrictedPicklist: true };
export const NAME: Traits = { nameField: true, ...REQUIRED };
export const ID_LOOKUP: Traits = { idLookup: true };
export const CASCADE: Traits = { onParentDelete: 'cascade' };
export const RESTRICT: Traits = { onParentDelete: 'restrict' };
export const UNGROUPABLE: Traits = { groupable: false };
const UNFILTERABLE: Traits = { filterable: false, sortable: false, groupable: false };

export const label = (text: string): Traits => ({ label: text });
export const children = (name: string): Traits => ({ childRelationshipName: name });

/** A standard field that Salesforce derives from others. */
export function derived(evaluate: (scope: FormulaScope) => Value): Traits {
  return { ...SYSTEM, formula: { source: '', evaluate } };
}

export const copyOf = (path: string): Traits => derived(({ read }) => read(path));

export function spec(type: FieldType, ...traits: Traits[]): FieldSpec {
  return Object.assign({ type }, ...traits);
}

export const text = (length: number, ...traits: Traits[]): FieldSpec => spec('string', { length }, ...traits);
export const textArea = (...traits: Traits[]): FieldSpec => spec('textarea', { length: 255 }, ...traits);
export const longText = (length: number, ...traits: Traits[]): FieldSpec =>
  spec('textarea', { length }, UNFILTERABLE, ...traits);
export const email = (...traits: Traits[]): FieldSpec => spec('email', { length: 80 }, ...traits);
export const phone = (...traits: Traits[]): FieldSpec => spec('phone', { length: 40 }, ...traits);
export const url = (...traits: Traits[]): FieldSpec => spec('url', { length: 255 }, ...traits);
export const integer = (...traits: Traits[]): FieldSpec => spec('int', ...traits);
export const date = (...traits: Traits[]): FieldSpec => spec('date', ...traits);
export const dateTime = (...traits: Traits[]): FieldSpec => spec('datetime', UNGROUPABLE, ...traits);
export const checkbox = (...traits: Traits[]): FieldSpec =>
  spec('boolean', { nillable: false, defaultValue: false }, DEFAULTED, ...traits);
const compound = (type: 'address' | 'location', ...traits: Traits[]): FieldSpec =>
  spec(type, READ_ONLY, UNGROUPABLE, { sortable: false }, ...traits);

const decimal =
  (type: FieldType) =>
  (precision: number, scale: number, ...traits: Traits[]): FieldSpec =>
    spec(type, { precision, scale }, UNGROUPABLE, ...traits);
export const number = decimal('double');
export const currency = decimal('currency');
export const percent = decimal('percent');

export function lookup(target: string | string[], ...traits: Traits[]): FieldSpec {
  return spec('reference', { length: 18, referenceTo: [target].flat() }, ...traits);
}

export function choice(value: string, implies?: PicklistValue['implies']): PicklistValue {
  return { value, label: value, active: true, implies };
}

export function picklist(values: (string | PicklistValue)[], ...traits: Traits[]): FieldSpec {
  const picklistValues = values.map((value) => (typeof value === 'string' ? choice(value) : value));
  return spec('picklist', { length: 255, picklistValues }, ...traits);
}

export const defaultsTo = (defaultValue: Value): Traits => ({ defaultValue, ...DEFAULTED });

/** `BillingStreet`, `BillingCity` and so on, with the compound `BillingAddress`. */
export function address(prefix: string, ...traits: Traits[]): FieldSpecs {
  const part = [{ compoundFieldName: `${prefix}Address` }, ...traits];
  return {
    [`${prefix}Street`]: textArea(...part),
    [`${prefix}City`]: text(40, ...part),
    [`${prefix}State`]: text(80, label(`${prefix} State/Province`.trim()), ...part),
    [`${prefix}PostalCode`]: text(20, label(`${prefix} Zip/Postal Code`.trim()), ...part),
    [`${prefix}Country`]: text(80, ...part),
    [`${prefix}Latitude`]: number(18, 15, ...part),
    [`${prefix}Longitude`]: number(18, 15, ...part),
    [`${prefix}Address`]: compound('address', ...traits),
  };
}

/** Fills in a spec. A label and a relationship name that are not given follow from the field's name. */
export function defineField(object: string, name: string, given: FieldSpec): Field {
  const custom = name.endsWith('__c');
  const relationshipName = custom ? name.replace(/c$/, 'r') : name.replace(/Id$/, '');
  return {
    object,
    name,
    label: spaceOut(name).replace(/ Id$/, ' ID'),
    custom,
    length: 0,
    precision: 0,
    scale: 0,
    nillable: true,
    defaultedOnCreate: false,
    createable: true,
    updateable: true,
    filterable: true,
    sortable: true,
    groupable: true,
    unique: false,
    caseSensitive: false,
    externalId: false,
    idLookup: false,
    nameField: false,
    permissionable: true,
    referenceTo: [],
    relationshipName: given.type === 'reference' ? relationshipName : undefined,
    picklistValues: [],
    restrictedPicklist: false,
    ...given,
  };
}

export function spaceOut(name: string): string {
  return name.replace(/([a-z0-9])([A-Z])/g, '$1 $2');
}
