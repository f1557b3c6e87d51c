import { z } from 'zod';
import { ReinsError } from '../core/errors.ts';
import type { Json, JsonObject } from '../core/json.ts';
import { suggest } from '../core/nearest.ts';
import type { InputSchema, RunContext } from './kind.ts';

const BINDINGS = [':user.id', ':record.id', ':call.id'];

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** What an admin may say about one field of a record action, or one input of a class, Flow or prompt template. */
export const inputRule = z.strictObject({
  description: z.string().min(1).optional().describe('What the model is told about it.'),
  required: z.boolean().optional().describe('Whether the model must give it.'),
  enum: z.array(scalar).min(1).optional().describe('The only values that the model may give.'),
  min: z.number().optional().describe('The least number, or the shortest text.'),
  max: z.number().optional().describe('The greatest number, or the longest text.'),
  pattern: z.string().min(1).optional().describe('A regular expression. Use ^ and $ to match the whole text.'),
  value: z
    .union([scalar, z.null(), z.array(scalar)])
    .optional()
    .describe('Fixes it, and hides it from the model: a value, or :user.id, :record.id or :call.id.'),
});

export type InputRule = z.infer<typeof inputRule>;

export function badDefinition(message: string, next: string): ReinsError {
  return new ReinsError('tool', 'invalid_definition', message, next);
}

export function restricts(rule: InputRule): boolean {
  return [rule.enum, rule.min, rule.max, rule.pattern].some((limit) => limit !== undefined);
}

/** Refuses a fixed input that also has limits, or whose value is a misspelt binding. */
export function checkFixed(name: string, rule: InputRule): void {
  if (restricts(rule) || rule.required !== undefined) {
    throw badDefinition(`${name} has a fixed value, so the model gives none to limit.`, 'Keep "value" or the limits.');
  }
  const { value } = rule;
  if (typeof value === 'string' && /^:\w+\.\w+$/.test(value) && !isBinding(value)) {
    throw badDefinition(`${name} is bound to ${value}, which is unknown.`, `Use ${BINDINGS.join(', ')}.`);
  }
}

export function isBinding(value: Json | undefined): boolean {
  return typeof value === 'string' && BINDINGS.includes(value);
}

/** Fixed values, with each binding replaced by what it stands for in this call. */
export function bind(fixed: JsonObject, { user, record, callId }: RunContext): JsonObject {
  const bound = new Map<Json, Json | undefined>([
    [':user.id', user.id],
    [':record.id', record?.id],
    [':call.id', callId],
  ]);
  return Object.fromEntries(
    Object.entries(fixed).map(([name, value]) => [name, isBinding(value) ? (bound.get(value) ?? null) : value]),
  );
}

/** The names that are bound to the call's id. They differ on every call, so they cannot decide what is a repeat. */
export function boundToCall(fixed: JsonObject): string[] {
  return Object.keys(fixed).filter((name) => fixed[name] === ':call.id');
}

export function without(values: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));
}

/** The schema of one value, narrowed by the admin's rule. A rule can only take values away. */
export async function narrow(name: string, base: JsonObject, rule: InputRule): Promise<JsonObject> {
  const schema = { ...base, ...rangeOf(name, base, rule) };
  if (rule.description) schema.description = rule.description;
  if (rule.pattern) schema.pattern = await checkedPattern(name, base, rule.pattern);
  if (!rule.enum) return schema;
  const { maxLength: _implied, ...rest } = schema;
  return { ...(rule.max === undefined ? rest : schema), enum: checkedChoices(name, base, rule.enum) };
}

function rangeOf(name: string, base: JsonObject, { min, max }: InputRule): JsonObject {
  if (min === undefined && max === undefined) return {};
  if (min !== undefined && max !== undefined && min > max) {
    throw badDefinition(`${name} has a min above its max.`, 'Swap them.');
  }
  if (base.type === 'number' || base.type === 'integer') {
    return { ...(min !== undefined && { minimum: min }), ...(max !== undefined && { maximum: max }) };
  }
  const lengths = [min, max].every((length = 0) => Number.isInteger(length) && length >= 0);
  if (base.type !== 'string' || base.format || base.enum || !lengths) {
    throw badDefinition(`min and max do not fit ${name}.`, 'They limit a number, or the length of free text.');
  }
  const longest = Math.min(max ?? Infinity, Number(base.maxLength ?? Infinity));
  return { ...(min !== undefined && { minLength: min }), ...(longest < Infinity && { maxLength: longest }) };
}

async function checkedPattern(name: string, base: JsonObject, pattern: string): Promise<string> {
  if (base.type !== 'string') throw badDefinition(`${name} is not text, so it can have no pattern.`, 'Remove it.');
  const { RE2JS } = await import('re2js');
  try {
    // Clients read the pattern as JavaScript does, and the gate runs it on RE2.
    RE2JS.compile(RE2JS.translateRegExp(new RegExp(pattern, 'u').source));
    return pattern;
  } catch (error) {
    const message = `The pattern of ${name} cannot be used: ${(error as Error).message}.`;
    throw badDefinition(message, 'Correct it. Look-around and back-references are not supported.');
  }
}

function checkedChoices(name: string, base: JsonObject, choices: (string | number | boolean)[]): Json[] {
  const typed = choices.map((choice) => (base.type === 'string' ? String(choice) : choice));
  const allowed = Array.isArray(base.enum) ? base.enum.map(String) : undefined;
  for (const choice of typed) {
    const fits = base.type === 'integer' ? Number.isInteger(choice) : typeof choice === base.type;
    if (fits && (allowed?.includes(String(choice)) ?? true)) continue;
    const next = suggest(String(choice), allowed ?? [], `It takes ${allowed?.join(', ') ?? `the type ${base.type}`}.`);
    throw badDefinition(`${JSON.stringify(choice)} is not a value that ${name} can have.`, next);
  }
  return [...new Set(typed)];
}

export function objectSchema(properties: Record<string, JsonObject>, required: string[]): InputSchema {
  return { type: 'object', properties, ...(required.length > 0 && { required }), additionalProperties: false };
}

/** A plausible value that a schema allows, for a sample card. */
export function valueWithin(schema: JsonObject, now: number): Json {
  if (Array.isArray(schema.enum)) return schema.enum[0] ?? null;
  if (schema.pattern) {
    const message = 'No sample can be made up for an input with a pattern.';
    throw new ReinsError('tool', 'no_sample', message, 'Give the arguments yourself.');
  }
  const [type] = [schema.type].flat();
  if (type === 'array') return [valueWithin(schema.items as JsonObject, now)];
  if (type === 'object') return {};
  if (type === 'boolean') return true;
  if (type !== 'string') return schema.minimum ?? Math.min(1, Number(schema.maximum ?? 1));
  const time = new Date(now).toISOString();
  if (schema.format) return schema.format === 'date' ? time.slice(0, 10) : time;
  return 'Sample'.padEnd(Number(schema.minLength ?? 0), '.').slice(0, Number(schema.maxLength ?? Infinity));
}
