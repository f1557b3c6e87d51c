import { ReinsError, toProblem } from '../core/errors.ts';
import { suggest } from '../core/nearest.ts';
import type { OrgReader } from '../salesforce/org.ts';
import type { Remark } from './findings.ts';

const USER_FIELDS = ['id', 'name', 'username', 'email', 'locale', 'language', 'timeZone'] as const;
const FORMS = ['today', ...USER_FIELDS.map((field) => `user.${field}`)];
const API_NAME = /^[a-z]\w*$/i;
/** Salesforce follows at most five parents. */
const LONGEST_PATH = 6;

export type MergeField =
  | { source: 'today' }
  | { source: 'user'; field: (typeof USER_FIELDS)[number] }
  | { source: 'record'; path: string[] }
  | { source: 'picklist'; object: string; field: string };

/** Splits a prompt into its text and its `{{merge.fields}}`. Throws a `ReinsError` at one that it does not know. */
export function parsePrompt(prompt: string): (string | MergeField)[] {
  return prompt.split(/\{\{\s*([a-z][\w.]*)\s*\}\}/i).map((piece, index) => (index % 2 ? mergeField(piece) : piece));
}

export function checkPrompt(prompt: unknown): Remark[] {
  try {
    if (typeof prompt === 'string') parsePrompt(prompt);
    return [];
  } catch (error) {
    const { message, next = '' } = toProblem(error);
    return [{ path: ['prompt'], word: /(\w+)\W*\}\}/.exec(message)?.[1], message, fix: next }];
  }
}

/** Throws at a picklist that the org lacks. A record's fields cannot be checked, since it may be of any object. */
export async function checkPicklists(prompt: string, org: OrgReader): Promise<void> {
  for (const piece of parsePrompt(prompt)) {
    if (typeof piece === 'string' || piece.source !== 'picklist') continue;
    const { name, fields } = await org.describe(piece.object);
    const picklists = fields.filter(({ type }) => /picklist|combobox/.test(type)).map((field) => field.name);
    if (picklists.some((field) => field.toLowerCase() === piece.field.toLowerCase())) continue;
    const next = suggest(piece.field, picklists, `Its picklists are: ${picklists.join(', ') || 'none'}.`);
    throw new ReinsError('input', 'unknown_merge_field', `${name} has no picklist "${piece.field}".`, next);
  }
}

function mergeField(name: string): MergeField {
  const [first = '', ...path] = name.split('.');
  const source = first.toLowerCase();
  const [head = '', field = ''] = path;
  const userField = USER_FIELDS.find((known) => known.toLowerCase() === head.toLowerCase());
  if (path.every((part) => API_NAME.test(part))) {
    if (source === 'today' && path.length === 0) return { source };
    if (source === 'user' && path.length === 1 && userField) return { source, field: userField };
    if (source === 'record' && path.length > 0 && path.length <= LONGEST_PATH) return { source, path };
    if (source === 'picklist' && path.length === 2) return { source, object: head, field };
  }
  const usage = `Use {{record.FIELD}}, {{picklist.OBJECT.FIELD}} or one of: ${FORMS.join(', ')}.`;
  const next = source === 'user' ? suggest(name, FORMS, usage) : usage;
  throw new ReinsError('input', 'unknown_merge_field', `{{${name}}} is not a merge field.`, next);
}
