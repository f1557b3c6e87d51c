import { hash } from 'node:crypto';
import type { TableRow } from '../../files/body.ts';
import type { Table } from '../../files/table.ts';

/** A row's key as it is compared, or nothing when it has none that can be read. */
export type KeyOf = (row: TableRow) => string | undefined;

/** Another line that has this key. */
export type TwinOf = (key: string, line: number) => number | undefined;

/** Finds the keys that repeat in a file, at eight bytes a row. Most files have none, and are not read again. */
export class Twins {
  readonly #keyOf: KeyOf;
  readonly #fingerprints: number[] = [];

  constructor(keyOf: KeyOf) {
    this.#keyOf = keyOf;
  }

  observe(row: TableRow): void {
    const key = this.#keyOf(row);
    if (key !== undefined) this.#fingerprints.push(fingerprint(key));
  }

  async conclude(table: Table): Promise<TwinOf> {
    const sorted = Float64Array.from(this.#fingerprints.splice(0)).sort();
    const suspects = new Set(sorted.filter((print, at) => print === sorted[at - 1]));
    if (suspects.size === 0) return () => undefined;
    const lines = new Map<string, number[]>();
    for await (const batch of table.rows()) {
      for (const row of batch) {
        const key = this.#keyOf(row);
        if (key === undefined || !suspects.has(fingerprint(key))) continue;
        const id = digest(key);
        const [first] = lines.get(id) ?? [];
        lines.set(id, first === undefined ? [row.line] : [first, row.line]);
      }
    }
    return (key, line) => lines.get(digest(key))?.find((other) => other !== line);
  }
}

/** Two lanes of FNV-1a. Different keys may share one, which costs a second look and no more. */
function fingerprint(key: string): number {
  let [low, high] = [0x811c9dc5, 0x811c9dc5];
  for (let at = 0; at < key.length; at++) {
    low = Math.imul(low ^ key.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ key.charCodeAt(at), 0x5bd1e995);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A key that is cut from the file would keep the text around it in memory. */
function digest(key: string): string {
  return hash('sha1', key, 'binary');
}
