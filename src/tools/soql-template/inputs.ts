import { digestOf, type JsonObject } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import { isIdField } from '../../salesforce/fields.ts';
import { literalKindOf } from '../../salesforce/soql/comparisons.ts';
import {
  comparisonsIn,
  type Filter,
  type Query,
  SoqlError,
  type Span,
  semiJoinOf,
} from '../../salesforce/soql/syntax.ts';
import { fieldSchema } from '../field-schema.ts';
import type { InputSchema } from '../kind.ts';
import { CURSOR_INPUT } from '../results/pages.ts';
import { andTermsOf, isWithin, SYSTEM_VALUES } from './bind.ts';
import type { TemplateConfig } from './config.ts';
import type { Slot } from './slots.ts';

type Refuse = (span: Span, message: string, next: string) => void;

/** The schema that a template's placeholders call for, and what is wrong with them. */
export function deriveInputs(
  config: TemplateConfig,
  query: Query,
  slots: Slot[],
): { inputSchema: InputSchema; errors: SoqlError[] } {
  const errors: SoqlError[] = [];
  const refuse: Refuse = (span, message, next) => {
    errors.push(new SoqlError(config.query, span, { code: 'invalid_template', message, next }));
  };
  const settings = new Map(Object.entries(config.inputs ?? {}));
  const schemas = new Map<string, JsonObject>();

  for (const slot of slots) {
    const { name } = slot;
    if (name.includes('.')) {
      checkSystemValue(slot, refuse);
    } else if (name in CURSOR_INPUT || name in Object.prototype) {
      refuse(slot, `An input cannot be called ${name}.`, 'Give the placeholder another name.');
    } else {
      const schema = merged(schemas.get(name), schemaOf(slot));
      if (schema) schemas.set(name, schema);
      else refuse(slot, `:${name} stands for values of different types.`, 'Use one placeholder for each type.');
      if (settings.get(name)?.optional) checkDroppable(slot, query, slots, refuse);
    }
  }

  for (const [name, { description, match }] of settings) {
    const schema = schemas.get(name);
    const uses = slots.filter((slot) => slot.name === name);
    if (!schema) {
      const next = suggest(name, schemas.keys(), `Write :${name} in the query, or remove the entry.`);
      refuse({ start: 0, end: 0 }, `inputs lists ${name}, which is no input of the query.`, next);
    } else if (match && !uses.some(({ takes }) => takes === 'pattern')) {
      refuse(uses[0] ?? query, `match is set for :${name}, which does not follow LIKE.`, 'Use LIKE, or remove match.');
    } else if (description) {
      schemas.set(name, { ...schema, description });
    }
  }

  const required = [...schemas.keys()].filter((name) => !settings.get(name)?.optional);
  const properties = { ...Object.fromEntries(schemas), ...CURSOR_INPUT };
  return {
    inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }), additionalProperties: false },
    errors,
  };
}

function schemaOf(slot: Slot): JsonObject {
  switch (slot.takes) {
    case 'limit':
      return { type: 'integer', minimum: 1, maximum: 50_000 };
    case 'offset':
      return { type: 'integer', minimum: 0, maximum: 2000 };
    case 'periods':
      return { type: 'integer', minimum: 0, maximum: 10_000 };
    case 'coordinate':
      return { type: 'number' };
    case 'pattern':
      return fieldSchema({ ...slot.field, type: 'string' });
    default: {
      const { field, object } = slot;
      const one = fieldSchema(field.type === 'id' ? { ...field, referenceTo: [object] } : field);
      if (slot.takes === 'value') return one;
      const items = field.type === 'multipicklist' ? fieldSchema({ ...field, type: 'picklist' }) : one;
      return { type: 'array', items, minItems: 1 };
    }
  }
}

/** One schema for a placeholder that stands in two places, or undefined when no value fits both. */
function merged(a: JsonObject | undefined, b: JsonObject): JsonObject | undefined {
  if (!a || digestOf(a) === digestOf(b)) return b;
  if (a.type !== b.type || a.format !== b.format) return undefined;
  if (a.type !== 'array') return { type: b.type ?? null };
  const items = merged(a.items as JsonObject, b.items as JsonObject);
  return items && { ...b, items };
}

function checkSystemValue(slot: Slot, refuse: Refuse): void {
  if (!SYSTEM_VALUES.has(slot.name)) {
    refuse(
      slot,
      `Reins has no value for :${slot.name}.`,
      'Use :user.id, :record.id or :call.id, or a name without a dot.',
    );
  } else if (
    slot.takes !== 'value' ||
    literalKindOf(slot.field) !== 'string' ||
    (slot.name === 'call.id' && isIdField(slot.field))
  ) {
    const fits = slot.name === 'call.id' ? 'a text field' : 'an id or lookup field';
    refuse(slot, `:${slot.name} does not fit here.`, `Compare it with ${fits}, using = or !=.`);
  }
}

/** Leaving an input out may drop its own condition, and never another with it. */
function checkDroppable(slot: Slot, query: Query, slots: Slot[], refuse: Refuse): void {
  const term = andTermsOf(query.where?.filter).find((each) => isWithin(slot, each));
  const onlyAbout = (filter: Filter | undefined): boolean =>
    comparisonsIn(filter).every((comparison) => {
      const inside = slots.filter((each) => isWithin(each, comparison));
      return (
        inside.length > 0 &&
        inside.every(({ name }) => name === slot.name) &&
        onlyAbout(semiJoinOf(comparison)?.where?.filter)
      );
    });
  if (term && onlyAbout(term)) return;
  refuse(
    slot,
    `:${slot.name} is optional, but its condition cannot be dropped by itself.`,
    'Make that condition a top-level AND term of WHERE, or make the input required.',
  );
}
