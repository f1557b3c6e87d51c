import { uploadFile } from '../api/files.ts';

export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  format?: string;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** What is in a control: its text or its file, or the drafts of its parts. */
export type Draft = string | File | undefined | Draft[] | { [name: string]: Draft };

type Control = 'group' | 'groups' | 'choice' | 'file' | 'number' | 'date' | 'date-time' | 'lines' | 'json' | 'text';

const typeOf = ({ type }: Schema): string | undefined => [type].flat().find((each) => each !== 'null');

export function choicesOf(schema: Schema): unknown[] | undefined {
  return typeOf(schema) === 'boolean' ? [true, false] : schema.enum?.filter((choice) => choice !== null);
}

export function controlOf(name: string, schema: Schema): Control {
  const { properties, items = {}, format } = schema;
  if (properties) return 'group';
  if (choicesOf(schema)) return 'choice';
  switch (typeOf(schema)) {
    case 'array':
      if (items.properties) return 'groups';
      return ['string', 'number', 'integer'].includes(typeOf(items) ?? '') ? 'lines' : 'json';
    case 'number':
    case 'integer':
      return 'number';
    case 'string':
      if (name === 'file') return 'file';
      return format === 'date' || format === 'date-time' ? format : 'text';
    default:
      return 'json';
  }
}

/** The value that a tool takes, with files uploaded. What was left blank is left out, and so changes nothing. */
export async function toArgument(name: string, schema: Schema, draft: Draft): Promise<unknown> {
  if (draft === undefined || draft === '') return undefined;
  if (draft instanceof File) return (await uploadFile(draft)).handle;
  const parts = Array.isArray(draft) ? draft : undefined;
  if (parts) {
    const values = await Promise.all(parts.map((part) => toArgument('', schema.items ?? {}, part)));
    const given = values.filter((value) => value !== undefined);
    return given.length > 0 ? given : undefined;
  }
  if (typeof draft !== 'string') {
    const entries = await Promise.all(
      Object.entries(draft).map(async ([key, part]) => [
        key,
        await toArgument(key, schema.properties?.[key] ?? {}, part),
      ]),
    );
    const given = entries.filter(([, value]) => value !== undefined);
    return given.length > 0 ? Object.fromEntries(given) : undefined;
  }
  switch (controlOf(name, schema)) {
    case 'choice':
      return choicesOf(schema)?.find((choice) => String(choice) === draft);
    case 'number':
      return Number(draft);
    case 'date-time':
      return new Date(draft).toISOString();
    case 'lines':
      return toArgument(
        name,
        schema,
        draft.split('\n').map((line) => line.trim()),
      );
    case 'json':
      return JSON.parse(draft);
    default:
      return draft;
  }
}
