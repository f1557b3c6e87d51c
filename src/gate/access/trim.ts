import type { JsonObject } from '../../core/json.ts';
import type { OrgRecord } from '../../salesforce/org.ts';
import { MASKED } from '../../tools/kind.ts';

/** What is taken out of the records at one place in a reply, before a tool gets them. Keys are in the org's casing. */
export class Trim {
  readonly masked = new Set<string>();
  /** Keys that were selected only for `tests`. */
  readonly borrowed = new Set<string>();
  /** A parent that fails one of these is shown as no parent. */
  readonly tests: ((record: OrgRecord) => boolean)[] = [];
  /** Parents and child results. */
  readonly #below = new Map<string, Trim>();
  /** The branches of a TYPEOF, by object. */
  readonly branches = new Map<string, Trim>();

  below(key: string): Trim {
    const trim = this.#below.get(key) ?? new Trim();
    this.#below.set(key, trim);
    return trim;
  }

  /** Changes the record in place, and tells whether it may be shown. */
  apply(record: OrgRecord): boolean {
    if (!this.tests.every((test) => test(record))) return false;
    if (this.branches.size > 0) {
      const branch = this.branches.get(String((record.attributes as JsonObject | undefined)?.type));
      if (!branch?.apply(record)) return false;
    }
    for (const key of this.borrowed) delete record[key];
    for (const key of this.masked) record[key] = MASKED;
    for (const [key, trim] of this.#below) {
      const value = record[key] as OrgRecord | null | undefined;
      if (!value) continue;
      if (Array.isArray(value.records)) for (const child of value.records) trim.apply(child as OrgRecord);
      else if (!trim.apply(value)) record[key] = null;
    }
    return true;
  }
}
