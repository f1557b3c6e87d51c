import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isOutage, type OrgReader } from '../../salesforce/org.ts';
import { checkLength } from '../../salesforce/soql/syntax.ts';
import type { Policy } from './policy.ts';
import { type Rewritten, rewrite } from './rewrite.ts';
import type { Trim } from './trim.ts';

const TEXT = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'`;
/** A text or a list of them, or a compared number or date. The group is all that follows a quote that never closes. */
const VALUES = new RegExp(String.raw`${TEXT}(?:, ?${TEXT})*|(?<=[=<>] ?)-?\d[\d:.TZ+-]*(?=[\s)]|$)|('[^]*)`, 'g');
/** Stands for a value in a shape. Nobody can guess it, so no row rule holds it. */
const SLOT = `'${randomUUID()}'`;
const CHARACTERS_KEPT = 200_000;

/** Queries that differ only in their values, as those of a template do, share one analysis. */
export class Rewrites {
  readonly policy: Policy;
  readonly #byShape = new LRUCache<string, { pieces: string[]; trim: Trim }>({
    maxSize: CHARACTERS_KEPT,
    sizeCalculation: (_, shape) => shape.length,
  });

  constructor(policy: Policy) {
    this.policy = policy;
  }

  async of(org: OrgReader, source: string): Promise<Rewritten> {
    checkLength(source);
    const values: string[] = [];
    const shape = source.replace(VALUES, (value, unclosed) => {
      if (unclosed) return value;
      values.push(value);
      return SLOT;
    });
    let known = this.#byShape.get(shape);
    if (!known) {
      try {
        const { soql, trim } = await rewrite(this.policy, org, shape);
        known = { pieces: soql.split(SLOT), trim };
      } catch (error) {
        if (isOutage(error)) throw error;
        // The refusal has to point into the text that its reader wrote.
        return rewrite(this.policy, org, source);
      }
      this.#byShape.set(shape, known);
    }
    return { soql: known.pieces.map((piece, index) => piece + (values[index] ?? '')).join(''), trim: known.trim };
  }
}
