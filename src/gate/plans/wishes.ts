import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { digestOf } from '../../core/json.ts';
import { changesRecords, type RecordsStep, type Step } from '../../core/plan.ts';

const ROWS_PER_TURN = 2000;

/**
 * What a plan wants: its targets and new values, without the old ones. It is a sum of hashes, so it does not depend on
 * the rows' order or batching.
 */
export class Wishes {
  /** One sum for each byte of the hash, which is far quicker than adding whole hashes as big integers. */
  readonly #sums = new Float64Array(32);

  async add(step: Step): Promise<void> {
    if (changesRecords(step)) await this.#addRows(step);
    else if (step.transport !== 'none') this.#addText(digestOf(step));
  }

  get total(): string {
    return this.#sums.join();
  }

  async #addRows({ operation, object, rows }: RecordsStep): Promise<void> {
    const named = new Set<string>();
    for (const { after } of rows) for (const field in after) named.add(field);
    const fields = [...named].sort();
    for (const [index, { id, after }] of rows.entries()) {
      const wish: unknown[] = [operation, object, id];
      for (const field of fields) if (after[field] !== undefined) wish.push(field, after[field]);
      this.#addText(JSON.stringify(wish));
      if ((index + 1) % ROWS_PER_TURN === 0) await nextTurn();
    }
  }

  #addText(text: string): void {
    const bytes = hash('sha256', text, 'binary');
    for (let at = 0; at < bytes.length; at++) this.#sums[at] = (this.#sums[at] ?? 0) + bytes.charCodeAt(at);
  }
}
