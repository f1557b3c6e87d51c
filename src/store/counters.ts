import type { Tables } from './tables.ts';

type Counter = Tables['counters'];
type Scope = Map<string, number>;

/**
 * Whole numbers as one group commit sees them. A scope is read at most once in a group and each number is written
 * once at its end, however many calls change it. The audit head's lock keeps every other writer out in between.
 */
export class GroupCounters {
  readonly #load: (scope: string) => Promise<Omit<Counter, 'scope'>[]>;
  readonly #stored = new Map<string, Scope>();
  readonly #changed = new Map<string, Scope>();
  /** What the running work has set. It joins `#changed` only if that work succeeds. */
  #tentative: Counter[] = [];

  constructor(load: (scope: string) => Promise<Omit<Counter, 'scope'>[]>) {
    this.#load = load;
  }

  async read(scope: string): Promise<ReadonlyMap<string, number>> {
    let stored = this.#stored.get(scope);
    if (!stored) {
      stored = new Map((await this.#load(scope)).map(({ name, value }) => [name, Number(value)]));
      this.#stored.set(scope, stored);
    }
    const values = new Map([...stored, ...(this.#changed.get(scope) ?? [])]);
    for (const counter of this.#tentative) if (counter.scope === scope) values.set(counter.name, counter.value);
    return values;
  }

  set(scope: string, name: string, value: number): void {
    this.#tentative.push({ scope, name, value });
  }

  keep(): void {
    for (const { scope, name, value } of this.#tentative) {
      this.#changed.set(scope, (this.#changed.get(scope) ?? new Map()).set(name, value));
    }
    this.discard();
  }

  discard(): void {
    this.#tentative = [];
  }

  changes(): Counter[] {
    return [...this.#changed].flatMap(([scope, values]) =>
      [...values].map(([name, value]) => ({ scope, name, value })),
    );
  }
}
