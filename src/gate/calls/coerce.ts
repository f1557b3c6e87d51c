import { isObject, type Json } from '../../core/json.ts';

/**
 * Converts values to the types that a schema declares, wherever nothing is lost: "5" to 5, "true" to true, 7 to "7",
 * one item to a list, JSON text to the list or object that it spells. All else is left for validation to refuse.
 */
export function coerce(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema) || value === null) return value;
  const types = [schema.type ?? []].flat();
  const converted = types.length === 0 || types.includes(typeOf(value)) ? value : convert(value, types);
  if (Array.isArray(converted)) return converted.map((item) => coerce(item, schema.items));
  const { properties } = schema;
  if (!isObject(converted) || !isObject(properties)) return converted;
  return Object.fromEntries(Object.entries(converted).map(([key, item]) => [key, coerce(item, properties[key])]));
}

function typeOf(value: Json): string {
  return Array.isArray(value) ? 'array' : typeof value;
}

function convert(value: Json, types: Json[]): Json {
  if (typeof value === 'string') {
    if (types.includes('number') || types.includes('integer')) return exactNumber(value) ?? value;
    if (types.includes('boolean') && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
    const spelt = /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
    if (spelt !== undefined && types.includes(typeOf(spelt))) return spelt;
  }
  if (typeof value === 'number' && types.includes('integer')) return value;
  // A larger number may already have lost digits on its way here.
  const printable = typeof value === 'boolean' || (typeof value === 'number' && /^-?[\d.]{1,15}$/.test(String(value)));
  if (printable && types.includes('string')) return String(value);
  return types.includes('array') ? [value] : value;
}

function exactNumber(text: string): number | undefined {
  if (!/^-?\d+(\.\d+)?$/.test(text) || text.length > 40) return undefined;
  const shortest = text.includes('.') ? text.replace(/\.?0*$/, '') : text;
  return String(Number(text)) === shortest ? Number(text) : undefined;
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
