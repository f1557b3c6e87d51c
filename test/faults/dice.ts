import { createHash } from 'node:crypto';

/** Choices that depend only on the seed and the name, whatever order the callers run in. */
export class Dice {
  readonly #name: string;
  #throws = 0;

  constructor(seed: number, name: string) {
    this.#name = `${seed} ${name}`;
  }

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    const drawn = createHash('sha256')
      .update(`${this.#name} ${this.#throws++}`)
      .digest()
      .readUInt32BE();
    return least + (drawn % (most - least + 1));
  }

  percent(chance: number): boolean {
    return this.between(1, 100) <= chance;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }

  weighted<Name extends string>(weights: Record<Name, number>): Name {
    return this.pick(
      Object.entries<number>(weights).flatMap(([name, weight]) => Array<Name>(weight).fill(name as Name)),
    );
  }
}
