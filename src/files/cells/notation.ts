/**
 * A cell under each of two rival notations: decimal point and decimal comma, or month first and day first. A reading
 * is missing where the cell makes no sense in that notation.
 */
export type Readings<T> = [first: T | undefined, second: T | undefined];
export type Notation = 0 | 1;

export interface Sighting {
  line: number;
  text: string;
}

export function choose<T>([first, second]: Readings<T>, notation: Notation): T | undefined {
  return notation === 0 ? (first ?? second) : (second ?? first);
}

/** What a column's own cells show about its notation. */
export class Evidence {
  /** The first cell that reads differently in the two notations. */
  ambiguous: Sighting | undefined;
  /** The first cell that makes sense in only this notation. */
  readonly proofs: [Sighting | undefined, Sighting | undefined] = [undefined, undefined];
  readonly #counts: [number, number] = [0, 0];

  add([first, second]: Readings<unknown>, line: number, text: string): void {
    if (first === second) return;
    if (first !== undefined && second !== undefined) {
      this.ambiguous ??= { line, text };
      return;
    }
    const notation = first === undefined ? 1 : 0;
    this.proofs[notation] ??= { line, text };
    this.#counts[notation]++;
  }

  /**
   * The notation for ambiguous cells, or nothing when it would be a guess. A column outweighs the locale only when its
   * proofs agree and there are several, since one may be a slip.
   */
  decide(byLocale: Notation | undefined): Notation | undefined {
    if (!this.ambiguous) return byLocale ?? 0;
    const [forFirst, forSecond] = this.#counts;
    if (forFirst > 0 === forSecond > 0) return byLocale;
    const proven = forFirst > 0 ? 0 : 1;
    return byLocale === undefined || byLocale === proven || this.#counts[proven] > 1 ? proven : undefined;
  }
}
