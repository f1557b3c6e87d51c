import type { ErrorObject, ValidateFunction } from 'ajv';
import { LRUCache } from 'lru-cache';
import { ReinsError } from '../../core/errors.ts';
import { exceedsNesting, isObject, type Json, type JsonObject } from '../../core/json.ts';
import { nearest, suggest } from '../../core/nearest.ts';
import type { InputSchema } from '../../tools/kind.ts';
import { coerce } from './coerce.ts';

const MAX_ARGUMENT_CHARACTERS = 4_000_000;
const MAX_NESTING = 32;
const ERRORS_SHOWN = 5;
const CHOICES_SHOWN = 25;

/** Arguments as plain JSON of a size that is safe to store and to walk. */
export function boundedArguments(args: unknown): Json {
  if (exceedsNesting(args, MAX_NESTING)) throw tooLarge(`nested more than ${MAX_NESTING} deep`);
  const text = JSON.stringify(args ?? {}, refuseNonFinite);
  if (text.length > MAX_ARGUMENT_CHARACTERS) throw tooLarge('longer than 4,000,000 characters');
  return JSON.parse(text);
}

/** JSON would turn these into null, which clears a field. */
function refuseNonFinite(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Number.isFinite(value)) return value;
  throw new ReinsError('input', 'invalid_arguments', `${key} is not a finite number.`, 'Correct it and call again.');
}

function tooLarge(how: string): ReinsError {
  return new ReinsError('input', 'arguments_too_large', `The arguments are ${how}.`, 'Send less in each call.');
}

const bySchema = new WeakMap<InputSchema, ValidateFunction>();
const byText = new LRUCache<string, ValidateFunction>({ max: 5000 });

async function compile(schema: InputSchema): Promise<ValidateFunction> {
  const { compileSchema } = await import('./schema-compiler.ts');
  const text = JSON.stringify(schema);
  const validate = byText.get(text) ?? compileSchema(schema);
  byText.set(text, validate);
  bySchema.set(schema, validate);
  return validate;
}

/** The arguments in their declared types, or an error that lets the model repair them in one step. */
export async function checkArguments(schema: InputSchema, args: Json): Promise<JsonObject> {
  const validate = bySchema.get(schema) ?? (await compile(schema));
  const converted = coerce(args, schema);
  if (validate(converted) && isObject(converted)) return converted;
  const errors = validate.errors ?? [];
  const faults = errors.slice(0, ERRORS_SHOWN).map(explain);
  if (errors.length > faults.length) faults.push(`There are ${errors.length - faults.length} more faults.`);
  throw new ReinsError('input', 'invalid_arguments', faults.join(' '), 'Correct the arguments and call again.');
}

function explain({ keyword, instancePath, params, parentSchema, data, message }: ErrorObject): string {
  const path = instancePath.slice(1).replaceAll('/', '.');
  const within = (key: string): string => (path ? `${path}.${key}` : key);
  if (keyword === 'required') return `${within(params.missingProperty)} is required.`;
  if (keyword === 'additionalProperties') {
    const known = Object.keys(parentSchema?.properties ?? {});
    const otherwise = known.length > 0 ? `It takes: ${known.slice(0, CHOICES_SHOWN).join(', ')}.` : 'It takes none.';
    const name = String(params.additionalProperty).slice(0, 80);
    return `${within(name)} is not an argument of this tool. ${suggest(name, known, otherwise)}`;
  }
  if (keyword === 'enum') {
    const all: string[] = params.allowedValues.map(String);
    const choices = [...new Set([...nearest(String(data), all), ...all])].slice(0, CHOICES_SHOWN);
    const more = all.length > choices.length ? ', …' : '';
    return `${path} cannot be ${JSON.stringify(data).slice(0, 80)}. Choose from: ${choices.join(', ')}${more}.`;
  }
  if (keyword === 'format' && params.format === 'date') return `${path} must be a real date, written 2027-03-31.`;
  if (keyword === 'format' && params.format === 'date-time') return `${path} must be written 2027-03-31T09:00:00Z.`;
  return `${path || 'The arguments'} ${message}.`;
}
