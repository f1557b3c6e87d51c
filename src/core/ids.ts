import { randomInt } from 'node:crypto';

const RANDOM_DIGITS = 9;

/** A short id that sorts by time, so that tables grow at one end. It names a row; it is no secret. */
export function newId(now: number = Date.now()): string {
  const random = randomInt(36 ** RANDOM_DIGITS);
  return firstIdAt(now) + random.toString(36).padStart(RANDOM_DIGITS, '0');
}

/** Sorts before every id made at this time or later, and after all earlier ones. */
export function firstIdAt(time: number): string {
  return Math.max(0, time).toString(36).padStart(9, '0');
}
