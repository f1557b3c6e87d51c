import { DEFAULT_UNTRUSTED_FIELDS, type UntrustedSettings } from '../../definitions/untrusted.ts';
import type { FieldDescribe } from '../../salesforce/org.ts';

const WORDLESS = new Set([
  'id',
  'reference',
  'date',
  'datetime',
  'time',
  'boolean',
  'int',
  'long',
  'double',
  'currency',
  'percent',
]);

/** The fields that outsiders can write, for one agent. Names are taken in any letter case. */
export class UntrustedFields {
  static readonly #known = new WeakMap<UntrustedSettings, UntrustedFields>();
  readonly #untrusted: Set<string>;
  readonly #trusted: Set<string>;
  readonly #objects: Set<string>;

  private constructor({ fields = [], trustedFields = [] }: UntrustedSettings) {
    this.#untrusted = new Set([...DEFAULT_UNTRUSTED_FIELDS, ...fields].map((name) => name.toLowerCase()));
    this.#trusted = new Set(trustedFields.map((name) => name.toLowerCase()));
    this.#objects = new Set([...this.#untrusted].map((name) => name.slice(0, name.indexOf('.'))));
  }

  static of(settings: UntrustedSettings): UntrustedFields {
    const fields = UntrustedFields.#known.get(settings) ?? new UntrustedFields(settings);
    UntrustedFields.#known.set(settings, fields);
    return fields;
  }

  hasAnyOf(object: string): boolean {
    return this.#objects.has(object.toLowerCase());
  }

  /** A field's own name counts before its object's `*`. */
  has(object: string, field: string): boolean {
    for (const name of [`${object}.${field}`.toLowerCase(), `${object}.*`.toLowerCase()]) {
      if (this.#trusted.has(name)) return false;
      if (this.#untrusted.has(name)) return true;
    }
    return false;
  }
}

/** A field that cannot be described may hold anything. */
export function holdsWords(field: FieldDescribe | undefined): boolean {
  return !field || !(WORDLESS.has(field.type) || field.autoNumber);
}

/** A web form can put any text in a picklist that is not restricted, so only its listed values are the admin's. */
export function isListed(field: FieldDescribe | undefined, text: string): boolean {
  const parts = field?.type === 'multipicklist' ? text.split(';') : [text];
  return parts.every((part) => field?.picklistValues.some(({ value, label }) => value === part || label === part));
}
