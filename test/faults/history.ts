import type { Call } from '../../src/core/call.ts';

/** Every row that the suite asks for carries a mark such as `W12-0`: the write's name, and the row's position. */
export const MARKS = /\b(W\d+)-\d+\b/g;

export interface Span {
  from: number;
  to: number;
}

/** One change that the suite proposed. */
export interface Write {
  name: string;
  userId: string;
  operation: 'create' | 'update';
  /** The record of an update. */
  recordId?: string;
  /** By mark. */
  rows: Map<string, Record<string, string>>;
  /** An import, which may take several requests. */
  isJob?: boolean;
  callId?: string;
  /** The digest on the card. */
  digest?: string;
  /** Each request to approve it with that digest, answered or not. */
  approvals: (Span & { node: number; acknowledged: boolean })[];
}

/** A time during which approvals may go wrong, on one node or on all. */
export interface Trouble extends Span {
  node?: number | undefined;
}

/** What the suite did and was told. The invariants hold it against the org's ledger and Reins's database. */
export class History {
  readonly writes = new Map<string, Write>();
  /** Each status that a reply gave for a call. */
  readonly told: Pick<Call, 'id' | 'status'>[] = [];
  /** The reasons of the stops that were acknowledged. */
  readonly stops: string[] = [];
  readonly troubles: Trouble[] = [];
  /** The writes whose own request to the org met a fault. */
  readonly hit = new Set<string>();
  readonly actions = new Tally();
  readonly faults = new Tally();

  /** Covers `work`, and a moment after it in which connections are made again. */
  async during(work: () => Promise<unknown>, node?: number): Promise<void> {
    const trouble = { from: Date.now(), to: Number.POSITIVE_INFINITY, node };
    this.troubles.push(trouble);
    await work();
    trouble.to = Date.now() + 100;
  }
}

export class Tally {
  total = 0;
  readonly #counts = new Map<string, number>();

  add(kind: string): void {
    this.total++;
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
  }

  toString(): string {
    const kinds = [...this.#counts].sort(([, a], [, b]) => b - a).map(([kind, count]) => `${count} ${kind}`);
    return `${this.total} (${kinds.join(', ')})`;
  }
}
