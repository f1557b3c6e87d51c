import type { Clock } from '../core/clock.ts';
import { OrgError, type RequestObserver } from './org.ts';

export interface Lifetime {
  /** After this long a value is renewed in the background, while callers still get the old one. */
  freshMs: number;
  /** After this long callers wait for a new one. */
  usableMs: number;
}

type Load<T> = (previous: T | undefined, observe?: RequestObserver) => Promise<T>;

/** One value from the org. Concurrent loads are merged, and a failure is never kept. */
export class Cached<T> {
  private readonly lifetime: Lifetime;
  private readonly clock: Clock;
  private readonly load: Load<T>;
  private held: { value: T; at: number } | undefined;
  private loading: Promise<T> | undefined;

  constructor(lifetime: Lifetime, clock: Clock, load: Load<T>) {
    this.lifetime = lifetime;
    this.clock = clock;
    this.load = load;
  }

  /** `observe` hears only of requests that the caller waits for. */
  async get(observe?: RequestObserver): Promise<T> {
    const { held } = this;
    const age = held ? this.clock() - held.at : 0;
    if (!held || age >= this.lifetime.usableMs) return this.renew(observe);
    // Should this fail, the next caller that has to wait meets the same failure and reports it.
    if (age >= this.lifetime.freshMs) this.renew().catch(() => {});
    return held.value;
  }

  private renew(observe?: RequestObserver): Promise<T> {
    this.loading ??= this.load(this.held?.value, observe)
      .then(
        (value) => {
          this.held = { value, at: this.clock() };
          return value;
        },
        (error: unknown) => {
          const outage = error instanceof OrgError && (error.status === 0 || error.status >= 500);
          if (!outage) this.held = undefined;
          throw error;
        },
      )
      .finally(() => {
        this.loading = undefined;
      });
    return this.loading;
  }
}
