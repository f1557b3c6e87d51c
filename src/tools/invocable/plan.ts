import type { Json, JsonObject } from '../../core/json.ts';
import { type Phrase, phrase } from '../../core/phrase.ts';
import type { Effect, Plan, WatchedRecord } from '../../core/plan.ts';
import { isId, longId } from '../../salesforce/ids.ts';
import { type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { findNamed, mention, type NamedRecord, readNamed } from '../changes/names.ts';
import { checkId } from '../changes/rows.ts';
import { bind, boundToCall, without } from '../input-rules.ts';
import type { RunContext } from '../kind.ts';
import { asText, type CardText, fillCardText, pathsIn } from './card-text.ts';
import type { Input } from './inputs.ts';

/** A class, Flow or template as one tool runs it. */
export interface Invocable {
  path: string;
  title: Phrase;
  notes: Phrase[];
  effects: Effect[];
  inputs: Input[];
  fixed: JsonObject;
  card: CardText | undefined;
  /** The inputs that decide what is a repeat, when the admin chose them. */
  repeatKey: string[] | undefined;
}

export async function planInvocation(action: Invocable, args: JsonObject, context: RunContext): Promise<Plan> {
  const { path, title, notes, effects, card, fixed, repeatKey } = action;
  const values = await checkedValues(context.org, action.inputs, { ...args, ...bind(fixed, context) });
  const inputs = action.inputs.filter(({ name }) => Object.hasOwn(values, name));
  const records = await recordsNamed(context.org, inputs, values, card);
  const steady = without(values, boundToCall(fixed));
  const details = inputs
    .filter(({ name }) => Object.hasOwn(steady, name))
    .map(({ name, label }) => ({ label: phrase('{{label}}', { label }), value: shown(values[name] ?? null, records) }));
  if (card) details.unshift({ label: phrase('Summary'), value: fillCardText(card, values, records) });
  const input = Object.fromEntries(inputs.map((each) => [each.wireName, onWire(each, values[each.name] ?? null)]));
  return {
    header: {
      title,
      effects,
      onChange: 'stale',
      details,
      notes,
      watched: [...records.values()].map((record) => watch(record, card)),
      messages: effects.includes('send') ? 1 : 0,
      intent: [path, repeatKey ? Object.fromEntries(repeatKey.map((name) => [name, values[name] ?? null])) : steady],
    },
    steps: [{ transport: 'action', executor: 'custom', path, body: { inputs: [input] } }],
  };
}

/** The call goes stale when a record is gone, or when a field that the admin's text shows of it has changed. */
function watch({ object, id, values }: NamedRecord, card: CardText | undefined): WatchedRecord {
  const paths = pathsIn(card, object.name).filter((path) => Object.hasOwn(values, path));
  return { object: object.name, id, values: Object.fromEntries(paths.map((path) => [path, values[path] ?? null])) };
}

function holdsIds({ shape }: Input): boolean {
  return shape === 'id' || shape === 'record';
}

/** Ids take their long form, so that both spellings of one count as the same request. */
async function checkedValues(org: OrgReader, inputs: Input[], given: JsonObject): Promise<JsonObject> {
  const values: JsonObject = {};
  for (const input of inputs) {
    const value = Object.hasOwn(given, input.name) ? given[input.name] : null;
    if (value === null || value === undefined) continue;
    const object = holdsIds(input) && input.object ? await org.describe(input.object) : undefined;
    const items = (input.list ? [value].flat() : [value]).map((item) => {
      if (!holdsIds(input)) return item;
      return object ? checkId(object, item) : longId(String(item));
    });
    values[input.name] = input.list ? items : (items[0] ?? null);
  }
  return values;
}

/**
 * The user must be able to read each record that an id input names, since code in system mode would not ask. Text that
 * merely looks like an id is named when it is one, and otherwise left alone.
 */
async function recordsNamed(
  org: OrgReader,
  inputs: Input[],
  values: JsonObject,
  card: CardText | undefined,
): Promise<Map<Json, NamedRecord>> {
  const idsIn = (some: Input[]): string[] => [
    ...new Set(some.flatMap(({ name }) => [values[name]].flat().filter(isId))),
  ];
  const [declared, guessed] = await Promise.all([
    readNamed(org, idsIn(inputs.filter(holdsIds)), ({ name }) => pathsIn(card, name)),
    recordsAmong(org, idsIn(inputs.filter(({ shape }) => shape === 'plain'))).catch(undefinedIfRefused),
  ]);
  return new Map([...(guessed ?? []), ...declared.map((record) => [record.id, record] as const)]);
}

async function recordsAmong(org: OrgReader, texts: string[]): Promise<[string, NamedRecord][]> {
  if (texts.length === 0) return [];
  const prefixes = new Set((await org.listObjects()).map(({ keyPrefix, queryable }) => queryable && keyPrefix));
  const found = await findNamed(org, texts.filter((text) => prefixes.has(text.slice(0, 3))).map(longId));
  return texts.flatMap((text) => {
    const record = found.get(longId(text));
    return record ? [[text, record]] : [];
  });
}

function shown(value: Json, records: Map<Json, NamedRecord>): string {
  if (Array.isArray(value)) return value.map((item) => shown(item, records)).join('\n');
  const record = records.get(value);
  return record ? mention(record) : asText(value);
}

function onWire(input: Input, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => onWire(input, item));
  const isTemplate = input.wireName.includes(':');
  if (input.shape === 'record' && isTemplate) return { id: value };
  if (input.shape === 'plain' || input.shape === 'id') return value;
  const fields = input.shape === 'record' ? { Id: value } : (value as JsonObject);
  return input.object ? { ...fields, attributes: { type: input.object } } : fields;
}
