import { ReinsError } from '../core/errors.ts';
import type { ObjectSummary, OrgReader } from './org.ts';

const ID = /^[a-zA-Z0-9]{15}(?:[a-zA-Z0-5]{3})?$/;
const SUFFIX_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ012345';

/** Each of the three last characters of a long id records which of five characters are capitals. */
function suffixOf(id: string): string {
  let suffix = '';
  for (let block = 0; block < 15; block += 5) {
    let bits = 0;
    for (let bit = 0; bit < 5; bit++) {
      const code = id.charCodeAt(block + bit);
      if (code >= 65 && code <= 90) bits |= 1 << bit;
    }
    suffix += SUFFIX_DIGITS[bits];
  }
  return suffix;
}

/** Whether this is a 15-character id, or an 18-character one whose ending agrees with the rest. */
export function isId(text: unknown): text is string {
  return typeof text === 'string' && ID.test(text) && (text.length === 15 || text.endsWith(suffixOf(text)));
}

/** The 18-character form, which Salesforce returns and plans hold. Refuses what is no id. */
export function longId(id: string): string {
  if (isId(id)) return id.length === 18 ? id : id + suffixOf(id);
  throw new ReinsError(
    'input',
    'invalid_id',
    `${JSON.stringify(String(id).slice(0, 40))} is not a record id.`,
    'Look the record up, and pass its id of 15 or 18 characters exactly as given.',
  );
}

/** The 15-character form, which names the same record in fewer tokens. */
export function shortId(id: string): string {
  return id.slice(0, 15);
}

/** The object that an id belongs to, which its first three characters tell. */
export async function objectOfId(org: OrgReader, id: string): Promise<ObjectSummary> {
  const prefix = longId(id).slice(0, 3);
  const matches = (await org.listObjects()).filter(({ keyPrefix }) => keyPrefix === prefix);
  const object = matches.find(({ queryable }) => queryable) ?? matches[0];
  if (object) return object;
  const message = `${id} belongs to no object that this user can see.`;
  throw new ReinsError('salesforce', 'unknown_object', message, 'Check the id, or look the record up again.');
}
