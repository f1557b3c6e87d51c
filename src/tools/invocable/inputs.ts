import type { JsonObject } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { badDefinition, checkFixed, isBinding, narrow } from '../input-rules.ts';
import type { InvocableConfig, InvocableInputRule } from './config.ts';
import type { Executor, Parameter } from './executor.ts';

/** A prompt template's own inputs carry this. Models' APIs allow no colon in an argument's name. */
const TEMPLATE_INPUT = /^Input:/;

const SCHEMAS: Record<string, JsonObject> = {
  boolean: { type: 'boolean' },
  integer: { type: 'integer' },
  int: { type: 'integer' },
  long: { type: 'integer' },
  double: { type: 'number' },
  decimal: { type: 'number' },
  number: { type: 'number' },
  currency: { type: 'number' },
  percent: { type: 'number' },
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time' },
};

/** `id` is a record's id. `record` is one too, but travels as `{ id }`. `sobject` is a record's fields. */
type Shape = 'plain' | 'id' | 'record' | 'sobject';

export interface Input {
  /** As the model and the admin write it. */
  name: string;
  /** As the org takes it. */
  wireName: string;
  label: string;
  shape: Shape;
  list: boolean;
  object: string | undefined;
  required: boolean;
  schema: JsonObject;
  /** The admin's value or binding. The model gives the inputs that have none. */
  fixed: InvocableInputRule['value'];
}

/** The action's inputs with the admin's rules applied, less those that are left out. */
export async function resolveInputs(
  org: OrgReader,
  { family }: Pick<Executor, 'family'>,
  parameters: Parameter[],
  rules: Record<string, InvocableInputRule>,
  otherInputs?: InvocableConfig['otherInputs'],
): Promise<Input[]> {
  const named = parameters.map((parameter) => ({ name: nameOf(parameter), parameter }));
  const ruled = new Map(Object.entries(rules).map(([name, rule]) => [inputNamed(named, name).parameter, rule]));
  const isTemplate = family === 'generatePromptResponse';
  const kept = parameters.filter((parameter) => {
    const rule = ruled.get(parameter);
    const hidden = rule ? rule.hidden : otherInputs === 'hidden' || isTemplateSetting(family, parameter);
    if (hidden && parameter.required) {
      throw badDefinition(`${nameOf(parameter)} is required, so it cannot be hidden.`, 'Give it a fixed "value".');
    }
    return !hidden;
  });
  return Promise.all(kept.map((parameter) => inputOf(org, parameter, ruled.get(parameter) ?? {}, isTemplate)));
}

/** A template's other inputs are settings of the generation, which are the admin's to offer. */
export function isTemplateSetting(
  family: Executor['family'],
  parameter: Pick<Parameter, 'name' | 'required'>,
): boolean {
  return family === 'generatePromptResponse' && !TEMPLATE_INPUT.test(parameter.name) && !parameter.required;
}

/** As the model and the admin write it. */
export function nameOf({ name }: Pick<Parameter, 'name'>): string {
  return name
    .replace(TEMPLATE_INPUT, '')
    .replace(/[^\w-]/g, '_')
    .slice(0, 64);
}

/** Takes the name in any letter case, as Apex and Flows do. */
export function inputNamed<Named extends { name: string }>(inputs: Named[], name: string): Named {
  const wanted = name.replace(TEMPLATE_INPUT, '').toLowerCase();
  const input = inputs.find((each) => each.name.toLowerCase() === wanted);
  if (input) return input;
  const names = inputs.map((each) => each.name);
  const all = names.length > 0 ? `Its inputs are ${names.join(', ')}.` : 'It has none.';
  throw badDefinition(`The action has no input ${name}.`, suggest(name, names, all));
}

async function inputOf(
  org: OrgReader,
  parameter: Parameter,
  rule: InvocableInputRule,
  isTemplate: boolean,
): Promise<Input> {
  const name = nameOf(parameter);
  const shape = shapeOf(parameter, rule, isTemplate);
  const list = (parameter.maxOccurs ?? 1) > 1;
  const object = rule.object
    ? (await org.describe(rule.object)).name
    : (parameter.sobjectType ?? parameter.sObjectType ?? undefined);
  const { description: hint, ...base } = schemaOf(parameter, shape, object);
  if (rule.object && base.type !== 'string') throw badDefinition(`${name} cannot hold an id.`, 'Remove its "object".');
  const one = await narrow(name, base, { ...rule, description: undefined });
  const description = rule.description ?? parameter.description ?? hint;
  const schema = { ...(list ? { type: 'array', items: one } : one), ...(description && { description }) };
  const required = parameter.required === true || rule.required === true;
  const input = {
    name,
    wireName: parameter.name,
    label: parameter.label || name,
    shape,
    list,
    object,
    required,
    schema,
  };
  return { ...input, fixed: rule.value === undefined ? undefined : await fixedValue(input, base, rule) };
}

function shapeOf({ type }: Parameter, rule: InvocableInputRule, isTemplate: boolean): Shape {
  const kind = type?.toLowerCase();
  // Declaring the object of a record input lets the model name a stored record in place of spelling one out.
  if (kind === 'sobject') return isTemplate || rule.object || rule.value ? 'record' : 'sobject';
  return kind === 'id' || kind === 'reference' || rule.object || rule.value === ':record.id' ? 'id' : 'plain';
}

function schemaOf({ type, apexClass, picklistValues }: Parameter, shape: Shape, object = 'Record'): JsonObject {
  if (shape === 'sobject') return { type: 'object', description: `${object} fields by API name` };
  if (!type) return { type: 'object', description: `The fields of the Apex type ${apexClass}` };
  const known = SCHEMAS[type.toLowerCase()];
  if (known) return known;
  if (shape !== 'plain') return { type: 'string', description: `${object} id` };
  const choices = (picklistValues ?? []).filter(({ active }) => active !== false).map(({ value }) => value);
  return type.toLowerCase() === 'picklist' && choices.length > 0
    ? { type: 'string', enum: choices }
    : { type: 'string' };
}

async function fixedValue(
  input: Omit<Input, 'fixed'>,
  one: JsonObject,
  rule: InvocableInputRule,
): Promise<Input['fixed']> {
  const { name, list, required, shape } = input;
  const { value = null } = rule;
  checkFixed(name, rule);
  if (value === null) {
    if (required) throw badDefinition(`${name} is required, so it cannot be empty.`, 'Give it a value.');
    return null;
  }
  const holdsText = one.type === 'string' && !one.format && !one.enum;
  if (isBinding(value)) {
    if (holdsText && (value !== ':call.id' || shape === 'plain')) return value;
    throw badDefinition(`${name} cannot hold ${value}.`, 'Bind it to an input that takes text.');
  }
  if (Array.isArray(value) && !list) throw badDefinition(`${name} takes one value, not a list.`, 'Give one.');
  const items = [value].flat().map((item) => (one.type === 'string' ? String(item) : item));
  // A fixed value must be one that the admin could have offered the model.
  await narrow(name, one, { enum: items });
  return list ? items : items[0];
}
