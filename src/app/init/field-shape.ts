import type { FieldDescribe } from '../../salesforce/org.ts';

/** A describe says this too, though nothing else in Reins asks. */
interface FullDescribe extends FieldDescribe {
  calculatedFormula?: string | null;
  cascadeDelete?: boolean;
  restrictedDelete?: boolean;
  defaultValue?: unknown;
}

/** Where a lookup leads, if the practice org will have that object. */
export interface Parent {
  object: string;
  /** The name of the children, seen from there, without `__r`. */
  relationshipName: string | undefined;
}

const PLAIN_TYPES: Record<string, string> = {
  email: 'Email',
  phone: 'Phone',
  url: 'Url',
  date: 'Date',
  datetime: 'DateTime',
  time: 'Time',
};
const NUMBER_TYPES: Record<string, string> = {
  double: 'Number',
  int: 'Number',
  currency: 'Currency',
  percent: 'Percent',
};
const LONGEST_TEXT_AREA = 255;

/** The content of a custom field's metadata file, or nothing for a type that the practice org lacks. */
export function fieldShape(field: FullDescribe, parent: Parent | undefined): object | undefined {
  const typed = typeOf(field, parent);
  if (!typed) return undefined;
  const { name: fullName, label, inlineHelpText, unique, externalId, caseSensitive, calculatedFormula } = field;
  const required = field.createable && !field.nillable && field.type !== 'boolean';
  const traits = { inlineHelpText, required, unique, externalId, caseSensitive, formula: calculatedFormula };
  const defaultValue = field.defaultValueFormula;
  const set = Object.entries({ ...traits, defaultValue }).filter(([, value]) => value);
  return { fullName, label, ...Object.fromEntries(set), ...typed };
}

function typeOf(field: FullDescribe, parent: Parent | undefined): object | undefined {
  const { type, length, precision, scale } = field;
  if (field.autoNumber) return { type: 'AutoNumber', displayFormat: '{0000}' };
  if (type in PLAIN_TYPES) return { type: PLAIN_TYPES[type] };
  if (type in NUMBER_TYPES) return { type: NUMBER_TYPES[type], precision: precision || 18, scale };
  switch (type) {
    case 'string':
      return { type: 'Text', length };
    case 'encryptedstring':
      return { type: 'EncryptedText', length };
    case 'textarea':
      return length > LONGEST_TEXT_AREA ? { type: 'LongTextArea', length } : { type: 'TextArea' };
    case 'boolean':
      return { type: 'Checkbox', ...(!field.calculated && { defaultValue: field.defaultValue === true }) };
    case 'picklist':
    case 'multipicklist': {
      const valueSet = { restricted: field.restrictedPicklist, valueSetDefinition: { value: valuesOf(field) } };
      return { type: type === 'picklist' ? 'Picklist' : 'MultiselectPicklist', valueSet };
    }
    case 'reference':
      return parent ? lookup(field, parent) : { type: 'Text', length: 18 };
    default:
      return undefined;
  }
}

function lookup({ cascadeDelete, restrictedDelete, nillable, updateable }: FullDescribe, parent: Parent): object {
  const link = { referenceTo: parent.object, relationshipName: parent.relationshipName };
  if (cascadeDelete && !nillable) return { type: 'MasterDetail', ...link, reparentableMasterDetail: updateable };
  return {
    type: 'Lookup',
    ...link,
    deleteConstraint: cascadeDelete ? 'Cascade' : restrictedDelete ? 'Restrict' : 'SetNull',
  };
}

export function valuesOf({ picklistValues }: FieldDescribe): { fullName: string; label: string; default: boolean }[] {
  const active = picklistValues.filter((entry) => entry.active);
  return active.map(({ value, label, defaultValue }) => ({
    fullName: value,
    label: label ?? value,
    default: defaultValue,
  }));
}
