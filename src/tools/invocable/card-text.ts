import type { Json, JsonObject } from '../../core/json.ts';
import { resolvePath } from '../../salesforce/fields.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { NamedRecord } from '../changes/names.ts';
import { badDefinition } from '../input-rules.ts';
import { type Input, inputNamed } from './inputs.ts';

const SLOT = /\{\{\s*([^{}]*?)\s*\}\}/g;

interface Slot {
  input: string;
  /** A field or parent path of the record that the input names. */
  path?: string;
  object?: string;
}

/** The admin's words for the approver, with each `{{input}}` and `{{input.Field}}` checked against the org. */
export interface CardText {
  text: string;
  slots: Map<string, Slot>;
}

export async function compileCardText(org: OrgReader, text: string, inputs: Input[]): Promise<CardText> {
  const slots = new Map<string, Slot>();
  for (const [, written = ''] of text.matchAll(SLOT)) {
    const [name = '', ...rest] = written.split('.');
    const { name: input, object, shape } = inputNamed(inputs, name);
    if (rest.length === 0) {
      slots.set(written, { input });
    } else if (object && shape !== 'sobject') {
      const { path } = await resolvePath(org, await org.describe(object), rest.join('.'));
      slots.set(written, { input, path, object });
    } else {
      const message = `The card reads a field of ${input}, whose object is not known.`;
      throw badDefinition(message, `Say which it is under "inputs", as in ${input}: { object: Account }.`);
    }
  }
  return { text, slots };
}

/** The fields of one object that the text shows. */
export function pathsIn(card: CardText | undefined, object: string): string[] {
  return [...(card?.slots.values() ?? [])].flatMap((slot) => (slot.object === object && slot.path) || []);
}

/** `records` are those that the inputs name, by id, read with `pathsIn`. An id by itself prints as its record's name. */
export function fillCardText({ text, slots }: CardText, values: JsonObject, records: Map<Json, NamedRecord>): string {
  return text.replace(SLOT, (_, written: string) => {
    const { input, path } = slots.get(written) as Slot;
    const shown = [values[input] ?? null].flat().map((value) => {
      const record = records.get(value);
      return asText(path ? (record?.values[path] ?? null) : (record?.name ?? value));
    });
    return shown.join(', ');
  });
}

export function asText(value: Json): string {
  if (value === null) return '—';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
