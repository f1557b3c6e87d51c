import { randomInt } from 'node:crypto';

const RANDOM_DIGITS = 9;

/** A short id that sorts by time, so that tables grow at one end. It names a row; it is no secret. */
export function newId(now: number = Date.now()): string {
  const random = randomInt(36 ** RANDOM_DIGITS);
  return now.toString(36).padStart(9, '0') + random.toString(36).padStart(RANDOM_DIGITS, '0');
}
