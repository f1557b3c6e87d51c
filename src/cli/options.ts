import { HOUR, MINUTE } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';

export function invalidUsage(message: string, next?: string): ReinsError {
  return new ReinsError('input', 'invalid_usage', message, next);
}

export function wholeNumber(flag: string, text: string | undefined, min: number, max: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw invalidUsage(`${flag} cannot be "${text}".`, `Give a whole number from ${min} to ${max}.`);
}

export function oneOf<Choice extends string>(name: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (choice) return choice;
  throw invalidUsage(`${name} cannot be "${text}".`, `Give one of: ${choices.join(', ')}.`);
}

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: 24 * HOUR };
const CALENDAR = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/;

/** A time as the commands print it, in this machine's zone unless it names one; or how long ago, as in `90m`. */
export function moment(flag: string, text: string): number {
  const [, amount, unit = ''] = /^(\d{1,5})([mhd])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNITS[unit] ?? 0);
  const [, day = '', time = '00:00'] = CALENDAR.exec(text) ?? [];
  const parsed = Date.parse(`${day}T${time}`);
  // Date.parse would read 30 February as a day in March.
  if (!Number.isNaN(parsed) && new Date(day).toISOString().startsWith(day)) return parsed;
  throw invalidUsage(
    `${flag} cannot be "${text}".`,
    'Give a time such as "2027-01-31 14:05", or an age such as 90m, 2h or 3d.',
  );
}
