import type { JsonObject } from '../core/json.ts';
import { isIdField, isNumberField, picklistValuesOf } from '../salesforce/fields.ts';
import type { FieldDescribe } from '../salesforce/org.ts';

/** A longer list would cost more tokens on every request than a wrong guess costs once. */
const MAX_ENUM = 100;

/** The JSON Schema of one value of a field. With `nullable`, null is allowed too. */
export function fieldSchema(field: FieldDescribe, { nullable = false } = {}): JsonObject {
  const schema = valueSchema(field);
  if (!nullable) return schema;
  const choices: JsonObject = Array.isArray(schema.enum) ? { enum: [...schema.enum, null] } : {};
  return { ...schema, type: [String(schema.type), 'null'], ...choices };
}

function valueSchema(field: FieldDescribe): JsonObject {
  if (isIdField(field)) {
    const targets = field.referenceTo.length > 0 && field.referenceTo.length <= 3 ? field.referenceTo : ['Record'];
    return { type: 'string', description: `${targets.join(' or ')} id` };
  }
  if (isNumberField(field)) return { type: field.type === 'int' || field.type === 'long' ? 'integer' : 'number' };
  const choices = picklistValuesOf(field);
  const listed = choices.length > 0 && choices.length <= MAX_ENUM;
  if (field.type === 'picklist' && listed) return { type: 'string', enum: choices };
  if (field.type === 'multipicklist' && listed) {
    return { type: 'string', description: `Any of these, joined by semicolons: ${choices.join(';')}` };
  }
  switch (field.type) {
    case 'boolean':
      return { type: 'boolean' };
    case 'date':
      return { type: 'string', format: 'date' };
    case 'datetime':
      return { type: 'string', format: 'date-time' };
    case 'time':
      return { type: 'string', description: 'HH:mm:ss' };
    default:
      return field.length > 0 ? { type: 'string', maxLength: field.length } : { type: 'string' };
  }
}
