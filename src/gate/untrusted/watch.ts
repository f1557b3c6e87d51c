import type { Json, JsonObject } from '../../core/json.ts';
import type { UntrustedSettings } from '../../definitions/untrusted.ts';
import { findField } from '../../salesforce/fields.ts';
import { isId } from '../../salesforce/ids.ts';
import { type OrgReader, type OrgRecord, type QueryPage, undefinedIfRefused } from '../../salesforce/org.ts';
import { holdsWords, isListed, UntrustedFields } from './fields.ts';

/** Enough to know a name again in a title or an error. */
const SAMPLES_KEPT = 200;
const SAMPLE_LENGTH = 20;
const DATE = /^\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?$/;

/** Text by object and field. */
type Texts = Map<string, Map<string, string[]>>;

/**
 * Notes which untrusted fields one call reads. It looks at what the org returns, where each record names its object,
 * so that it holds for every tool and for any depth of parents and children.
 */
export class UntrustedWatch {
  readonly #fields: UntrustedFields;
  readonly #samples = new Map<string, string[]>();
  readonly #certain = new Set<string>();

  constructor(settings: UntrustedSettings) {
    this.#fields = UntrustedFields.of(settings);
  }

  /** For text that does not come through the reader. */
  add(sources: string[] = []): void {
    for (const source of sources) this.#certain.add(source);
  }

  /** All that was read, for a result that shows it. */
  sources(): string[] {
    return [...new Set([...this.#samples.keys(), ...this.#certain])];
  }

  /** An action reads much for its card alone. This is the part that reaches the model, in a title or an error. */
  sourcesIn(text: string): string[] {
    const quoted = [...this.#samples].filter(([, samples]) =>
      samples.some((sample) => text.includes(sample.trim().slice(0, SAMPLE_LENGTH))),
    );
    return [...new Set([...quoted.map(([source]) => source), ...this.#certain])];
  }

  reader(org: OrgReader): OrgReader {
    const seen = async (page: QueryPage, soql?: string): Promise<QueryPage> => {
      const grouped = soql !== undefined && typeOf(page.records[0]) === 'AggregateResult';
      await (grouped ? this.#inspectGroups(org, soql, page.records) : this.#inspect(org, page.records));
      return page;
    };
    return {
      user: () => org.user(),
      memberships: () => org.memberships(),
      listObjects: () => org.listObjects(),
      describe: (object) => org.describe(object),
      get: (path) => org.get(path),
      query: async (soql, options) => seen(await org.query(soql, options), soql),
      queryEach: async (soqls) => Promise.all((await org.queryEach(soqls)).map((page, at) => seen(page, soqls[at]))),
      queryMore: async (path) => seen(await org.queryMore(path)),
      search: async (request) => {
        const records = await org.search(request);
        await this.#inspect(org, records);
        return records;
      },
    };
  }

  async #inspect(org: OrgReader, records: OrgRecord[]): Promise<void> {
    const texts: Texts = new Map();
    for (const record of records) this.#collect(record, texts);
    for (const [object, byField] of texts) {
      const described = await org.describe(object).catch(undefinedIfRefused);
      for (const [name, values] of byField) {
        const field = described && findField(described, name);
        if (!this.#fields.has(object, name) || !holdsWords(field)) continue;
        this.#keep(`${object}.${name}`, field?.picklistValues.length ? unlisted(values, [field]) : values);
      }
    }
  }

  #collect(record: JsonObject, texts: Texts): void {
    const object = typeOf(record) ?? '';
    if (!texts.has(object) && this.#fields.hasAnyOf(object)) texts.set(object, new Map());
    const byField = texts.get(object);
    const note = (name: string, value: Json | undefined): void => {
      if (byField && typeof value === 'string' && !byField.get(name)?.push(value)) byField.set(name, [value]);
    };
    for (const name in record) {
      const value = record[name];
      if (name === 'attributes' || name === 'Id') continue;
      if (typeof value !== 'object' || value === null) note(name, value);
      else if ('records' in value) for (const child of value.records as JsonObject[]) this.#collect(child, texts);
      else if ('attributes' in value) this.#collect(value, texts);
      else for (const part of Object.values(value)) note(name, part);
    }
  }

  /** A group's columns are aliases of no object, so any words in them are put down to each field that the query read. */
  async #inspectGroups(org: OrgReader, soql: string, rows: OrgRecord[]): Promise<void> {
    const values = rows.flatMap((row) => Object.values(row));
    const words = values.filter((value): value is string => typeof value === 'string' && !DATE.test(value));
    if (words.length === 0) return;
    const [{ parseQuery }, { resolveQuery }] = await Promise.all([
      import('../../salesforce/soql/parse.ts'),
      import('../../salesforce/soql/resolve.ts'),
    ]);
    const { reads, errors } = await resolveQuery(org, soql, parseQuery(soql));
    const read = await Promise.all(
      [...reads].map(async ([object, names]) => {
        const described = await org.describe(object);
        return [...names].map((name) => ({ object, name, field: findField(described, name) }));
      }),
    );
    const fields = read.flat().flatMap(({ field }) => field ?? []);
    const free = unlisted(words, fields);
    // A lookup to several objects is resolved to only one of them, so words behind it may be any one's.
    const unplaced =
      errors.length > 0 ||
      fields.some(({ referenceTo }) =>
        referenceTo.some((name) => referenceTo.length > 1 && this.#fields.hasAnyOf(name)),
      );
    if (unplaced)
      this.#keep(
        'grouped values',
        free.filter((word) => !isId(word)),
      );
    for (const { object, name, field } of read.flat()) {
      if (this.#fields.has(object, name) && holdsWords(field)) this.#keep(`${object}.${name}`, free);
    }
  }

  #keep(source: string, values: string[]): void {
    if (values.length === 0) return;
    const kept = this.#samples.get(source) ?? [];
    this.#samples.set(source, kept.concat(values.slice(0, SAMPLES_KEPT - kept.length)));
  }
}

function unlisted(values: string[], fields: Parameters<typeof isListed>[0][]): string[] {
  return [...new Set(values)].filter((value) => !fields.some((field) => isListed(field, value)));
}

/** Behind a lookup to several objects, such as a task's Who, the type is `Name` and only the address tells which. */
function typeOf(record: JsonObject | undefined): string | undefined {
  const { type, url } = (record?.attributes ?? {}) as { type?: string; url?: string };
  return type === 'Name' ? (url?.split('/').at(-2) ?? 'Lead') : type;
}
