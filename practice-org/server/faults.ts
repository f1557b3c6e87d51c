import { OrgError } from '../errors.ts';

const KINDS = [
  'drop-after-commit',
  '503-after-commit',
  'stall',
  'expired-token',
  'row-lock',
  'quota',
  'latency',
  'api-usage',
] as const;

export interface Fault {
  kind: (typeof KINDS)[number];
  /** Which requests it hits. The default is `write` for the kinds about a commit or a lock, and otherwise `any`. */
  on?: 'write' | 'read' | 'any';
  /** How many requests it hits. The default is one; `latency` lasts until a reset. */
  times?: number;
  /** How many matching requests pass unharmed first. */
  skip?: number;
  /** How long a `stall` or `latency` holds a request. A stall without it lasts until a reset. */
  ms?: number;
  /** Whether a `stall` comes before the request is run, which is the default, or after. */
  when?: 'before-commit' | 'after-commit';
  /** For `api-usage`: how much of the day's quota is now used up. */
  percent?: number;
}

type Armed = Fault & Required<Pick<Fault, 'on' | 'times' | 'skip'>>;

const ABOUT_WRITES = new Set<Fault['kind']>(['drop-after-commit', '503-after-commit', 'row-lock']);

/** The faults that wait for a request, in the order in which they were asked for. */
export class Faults {
  #armed: Armed[] = [];

  get isEmpty(): boolean {
    return this.#armed.length === 0;
  }

  arm(fault: Fault): void {
    const { kind, on = ABOUT_WRITES.has(kind) ? 'write' : 'any', skip = 0 } = fault;
    const times = fault.times ?? (kind === 'latency' ? Number.POSITIVE_INFINITY : 1);
    if (kind === 'latency') this.#armed = this.#armed.filter((armed) => armed.kind !== kind || armed.on !== on);
    if (times > 0) this.#armed.push({ ...fault, on, times, skip });
  }

  /** The faults that hit a request: any latency, and the first of the others that matches. */
  take(isWrite: boolean, immuneTo: Fault['kind'][]): Fault[] {
    const matching = this.#armed.filter(
      ({ kind, on }) => !immuneTo.includes(kind) && (on === 'any' || (on === 'write') === isWrite),
    );
    const first = matching.find(({ kind }) => kind !== 'latency');
    const hits = matching.filter((fault) => (fault === first || fault.kind === 'latency') && fault.skip-- <= 0);
    for (const fault of hits) fault.times--;
    this.#armed = this.#armed.filter(({ times }) => times > 0);
    return hits;
  }
}

/** Refuses a fault that would silently do nothing. */
export function checkFault(fault: { [Key in keyof Fault]?: unknown }): asserts fault is Fault {
  const choices = {
    kind: KINDS,
    on: [undefined, 'write', 'read', 'any'],
    when: [undefined, 'before-commit', 'after-commit'],
  };
  for (const name of ['kind', 'on', 'when'] as const) {
    const allowed: readonly unknown[] = choices[name];
    if (!allowed.includes(fault[name])) {
      throw new OrgError('INVALID_INPUT', `A fault's ${name} must be one of: ${allowed.filter(Boolean).join(', ')}`);
    }
  }
  for (const name of ['times', 'skip', 'ms', 'percent'] as const) {
    const value = fault[name];
    const needed = (name === 'ms' && fault.kind === 'latency') || (name === 'percent' && fault.kind === 'api-usage');
    if (typeof value === 'number' ? !(value >= 0) : needed || value !== undefined) {
      throw new OrgError('INVALID_INPUT', `A fault's ${name} must be a number, zero or more`);
    }
  }
}
