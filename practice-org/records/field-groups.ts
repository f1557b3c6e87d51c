import type { Field, SObject } from '../schema/model.ts';
import { isStored } from './read.ts';

/** The fields that each step of a save cares about, so that a large import does not walk every field of every row. */
interface FieldGroups {
  defaulted: Field[];
  required: Field[];
  picklists: Field[];
  references: Field[];
  unique: Field[];
  computedNames: Field[];
}

const cache = new WeakMap<SObject, FieldGroups>();

export function fieldGroups(object: SObject): FieldGroups {
  let groups = cache.get(object);
  if (!groups) {
    const fields = [...object.fields.values()].filter(isStored);
    groups = {
      defaulted: fields.filter(
        (field) => field.autoNumber || field.defaultFormula || field.defaultValue || field.defaultValue === 0,
      ),
      required: fields.filter((field) => !field.nillable && field.createable && field.type !== 'boolean'),
      picklists: fields.filter((field) => field.type === 'picklist' || field.type === 'multipicklist'),
      references: fields.filter((field) => field.type === 'reference' && (field.createable || field.updateable)),
      unique: fields.filter((field) => field.unique),
      computedNames: fields.filter((field) => field.formula),
    };
    cache.set(object, groups);
  }
  return groups;
}
