import { DAY } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import type { Path } from '../../definitions/findings.ts';
import { isId, shortId } from '../../salesforce/ids.ts';
import type { OrgRecord } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import { CASE_USERS } from './case.ts';

// `$name` is a record's id, `$name.Field` one of its values, `$today+3` a date, and `$$` a dollar sign.
const REFERENCE = String.raw`\$(?:\$|today([+-]\d{1,5})?\b|([a-z]\w*)(?:\.([A-Z]\w*))?)`;
const ANYWHERE = new RegExp(REFERENCE, 'g');
const ALONE = new RegExp(`^${REFERENCE}$`);
const IN_QUERY = new RegExp(String.raw`'(?:[^'\\]|\\.)*'|${REFERENCE}`, 'g');

/** Names that every case has. */
export const GIVEN_NAMES = [...CASE_USERS, 'today', 'file'];

/** Rebuilds `value` with each of its texts replaced. */
export function mapTexts<T>(value: T, change: (text: string, path: Path) => unknown, path: Path = []): T {
  if (typeof value === 'string') return change(value, path) as T;
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, change, [...path, index])) as T;
  if (!(value instanceof Object)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapTexts(item, change, [...path, key])]);
  return Object.fromEntries(entries);
}

export function namesIn(text: string): string[] {
  return [...text.matchAll(ANYWHERE)].flatMap(([, , name]) => name ?? []);
}

/** Text written so that none of it is taken for a reference. */
export function literally(text: string): string {
  return text.replace(/\$(?=[a-z$])/g, '$$$$');
}

/** What the names of one running case stand for. A record's values are those that it had when it was named. */
export class References {
  readonly #records = new Map<string, OrgRecord>();
  file: string | undefined;

  name(name: string, record: OrgRecord): void {
    this.#records.set(name, record);
  }

  /** A text that is nothing but a reference takes the type of its value. */
  fill<T>(value: T): T {
    return mapTexts(value, (text) => (ALONE.test(text) ? this.#valueOf(text) : this.#inText(text)));
  }

  inQuery(soql: string): string {
    return soql.replace(IN_QUERY, (found) => {
      if (found.startsWith("'")) return found.replace(ANYWHERE, (inner) => quote(this.#inText(inner)).slice(1, -1));
      const value = this.#valueOf(found);
      const isDate = /^\d{4}-\d\d-\d\d(T[\d:.+Z]+)?$/.test(String(value));
      return typeof value === 'string' && !isDate ? quote(value) : String(value);
    });
  }

  #inText(text: string): string {
    return text.replace(ANYWHERE, (found) => String(this.#valueOf(found)));
  }

  #valueOf(reference: string): Json {
    const [, days = 0, name, field = 'Id'] = ALONE.exec(reference) ?? [];
    if (reference === '$$') return '$';
    if (name === undefined) return new Date(Date.now() + Number(days) * DAY).toISOString().slice(0, 10);
    if (name === 'file') return this.file ?? unknown(reference, 'Attach a file first, with "file".');
    const record = this.#records.get(name) ?? {};
    const value = record[field];
    if (value === undefined)
      return unknown(reference, suggest(field, Object.keys(record), "Use the field's API name."));
    // Results show ids in their short form, which the long one begins with.
    return isId(value) ? shortId(value) : value;
  }
}

function unknown(reference: string, next: string): never {
  throw new ReinsError('input', 'unknown_reference', `${reference} stands for nothing.`, next);
}
