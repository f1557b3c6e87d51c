import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Row } from './row.ts';

export interface Scenario {
  /** For `--only`, and the first column of its rows. */
  name: string;
  /** Takes minutes, so it runs only with `--long` or by name. */
  long?: boolean;
  /** Throws when a result is wrong, so that a fast error never counts. */
  run(bench: Bench): Promise<Row[]>;
}

/** One scenario's settings, and all that must be cleared away after it. */
export class Bench {
  readonly long: boolean;
  /** How often each contender is measured. */
  readonly rounds: number;
  readonly #cleanUps: (() => unknown)[] = [];

  constructor({ long, quick }: { long: boolean; quick: boolean }) {
    this.long = long;
    this.rounds = quick ? 2 : 5;
  }

  /** Runs when the scenario ends, the last one first. */
  defer(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  folder(): string {
    const path = mkdtempSync(join(tmpdir(), 'reins-bench-'));
    this.defer(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  async close(): Promise<void> {
    while (this.#cleanUps.length > 0) await this.#cleanUps.pop()?.();
  }
}
