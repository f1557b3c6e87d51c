import { LRUCache } from 'lru-cache';
import { type Clock, MINUTE, SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';

export class RateLimited extends ReinsError {
  readonly retryAfterSeconds: number;

  constructor(perMinute: number, seconds: number) {
    super('policy', 'rate_limited', `The limit is ${perMinute} requests a minute.`, `Try again in ${seconds} s.`);
    this.retryAfterSeconds = seconds;
  }
}

/** Counts requests by the minute. It protects this process, so each node keeps its own count. */
export class Rates {
  readonly #perMinute: number;
  readonly #clock: Clock;
  readonly #windows = new LRUCache<string, { ends: number; used: number }>({ max: 50_000 });

  constructor(perMinute: number, clock: Clock) {
    this.#perMinute = perMinute;
    this.#clock = clock;
  }

  /** Throws `RateLimited` when `who` has had their share. */
  count(who: string): void {
    const now = this.#clock();
    const window = this.#windows.get(who);
    if (!window || window.ends <= now) this.#windows.set(who, { ends: now + MINUTE, used: 1 });
    else if (++window.used > this.#perMinute) {
      throw new RateLimited(this.#perMinute, Math.ceil((window.ends - now) / SECOND));
    }
  }
}
