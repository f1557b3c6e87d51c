import { parseDateTime } from '@internationalized/date';
import { MINUTE } from '../../core/clock.ts';
import { fold } from '../header.ts';
import type { Notation, Readings } from './notation.ts';

const MAX_CHARACTERS = 80;
const TIME =
  /(?:^|[T\s,]+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?\s?m\.?)?\s*(Z|(?:UTC|GMT)?\s?[+-]\d\d?(?::?\d\d)?|UTC|GMT)?$/i;
const PLAIN = /^\d{4}-\d\d-\d\d$/;
const YEAR_FIRST = /^(\d{4})([-/.]?)(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

export interface TimeOfDay {
  /** `HH:mm:ss.SSS` */
  clock: string;
  /** Minutes ahead of UTC, when the cell says. */
  offset?: number;
}

/**
 * The calendar date in a cell as `yyyy-MM-dd`, read month first and day first. A time after it is checked and then
 * ignored, so no zone can move the date. A two-digit year is the latest that is not after `latestYear`.
 */
export function readDate(cell: string, latestYear: number): Readings<string> {
  if (cell.length > MAX_CHARACTERS) return [undefined, undefined];
  // Most dates are written so, and every one is read twice.
  if (PLAIN.test(cell))
    return both(exists(Number(cell.slice(0, 4)), Number(cell.slice(5, 7)), Number(cell.slice(8))) ? cell : undefined);
  const text = cell.normalize('NFKC');
  const timeAt = text.includes(':') && readTime(text) ? text.search(TIME) : text.length;
  const date = text.slice(0, timeAt);
  const fullYear = (digits = ''): number =>
    digits.length === 2 ? latestYear - ((latestYear - Number(digits)) % 100) : Number(digits);

  const yearFirst = YEAR_FIRST.exec(date);
  if (yearFirst && (yearFirst[2] || date.length === 8)) {
    return both(iso(Number(yearFirst[1]), Number(yearFirst[3]), Number(yearFirst[4])));
  }
  const yearLast = YEAR_LAST.exec(date);
  if (yearLast) {
    const [a, b, year] = [Number(yearLast[1]), Number(yearLast[3]), fullYear(yearLast[4])];
    return [iso(year, a, b), iso(year, b, a)];
  }
  return both(withMonthName(date, fullYear));
}

/** The same cell, with its date rewritten as `yyyy-MM-dd` if it could be read in two ways. */
export function unambiguousDate(cell: string, notation: Notation, latestYear: number): string {
  const readings = readDate(cell, latestYear);
  if (readings[0] === readings[1] || readings.includes(undefined)) return cell;
  return `${readings[notation]}${TIME.exec(cell.normalize('NFKC'))?.[0] ?? ''}`;
}

function withMonthName(date: string, fullYear: (digits: string) => number): string | undefined {
  const words = date.replace(/(?<=\d)(st|nd|rd|th|o)\b/gi, '').match(/\p{L}+|\d+/gu) ?? [];
  const { months, fillers } = calendarWords();
  const [first = '', second = '', extra] = words.filter((word) => /\d/.test(word));
  const names = words.map(fold).filter((word) => !/\d/.test(word) && !fillers.has(word));
  const month = names.length === 1 ? months.get(names[0] ?? '') : undefined;
  const [day, year] = first.length === 4 ? [second, first] : [first, second];
  if (month === undefined || extra !== undefined || ![2, 4].includes(year.length)) return undefined;
  return iso(fullYear(year), month, Number(day));
}

let known: { months: Map<string, number>; fillers: Set<string> } | undefined;

/** Month names in English, Portuguese and Spanish, and the words that may stand beside them. */
function calendarWords(): NonNullable<typeof known> {
  if (known) return known;
  const names = (locale: string, options: Intl.DateTimeFormatOptions, dates: number[]): string[] => {
    const { format } = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
    return dates.map((date) => fold(format(date)));
  };
  const firsts = DAYS_IN_MONTH.map((_, month) => Date.UTC(2001, month));
  const week = [1, 2, 3, 4, 5, 6, 7].map((day) => Date.UTC(2001, 0, day));
  const months = new Map([['sept', 9]]);
  for (const locale of ['en', 'pt', 'es']) {
    for (const [index, name] of names(locale, { month: 'long' }, firsts).entries()) {
      months.set(name, index + 1).set(name.slice(0, 3), index + 1);
    }
  }
  const weekdays = names('en', { weekday: 'long' }, week).flatMap((name) => [name, name.slice(0, 3)]);
  known = { months, fillers: new Set(['de', 'del', 'of', ...weekdays]) };
  return known;
}

function both(date: string | undefined): Readings<string> {
  return [date, date];
}

function iso(year: number, month: number, day: number): string | undefined {
  return exists(year, month, day) ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

function exists(year: number, month: number, day: number): boolean {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const last = month === 2 && !isLeap ? 28 : (DAYS_IN_MONTH[month - 1] ?? 0);
  return year >= 1000 && day >= 1 && day <= last;
}

function twoDigits(number: number | string): string {
  return String(number).padStart(2, '0');
}

/** The time that a cell ends with. */
export function readTime(cell: string): TimeOfDay | undefined {
  const match = cell.length <= MAX_CHARACTERS ? TIME.exec(cell.normalize('NFKC')) : null;
  if (!match) return undefined;
  const [, hours, minutes = '', seconds = '00', fraction = '', half, zone] = match;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const clock = `${twoDigits(hour)}:${minutes}:${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  if (!zone) return { clock };
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /([+-])(\d\d??):?(\d\d)?$/.exec(zone) ?? [];
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return Number(zoneHours) > 14 || Number(zoneMinutes) > 59 ? undefined : { clock, offset };
}

/** The moment in UTC. Without an offset of its own, the time is that of a wall clock in `timeZone`. */
export function toInstant(date: string, time: TimeOfDay | undefined, timeZone: string): string {
  const local = `${date}T${time?.clock ?? '00:00:00.000'}`;
  if (time?.offset === undefined) return parseDateTime(local).toDate(timeZone).toISOString();
  return new Date(Date.parse(`${local}Z`) - time.offset * MINUTE).toISOString();
}

/** Nothing for a locale that writes the year first, since it says nothing about `03/04/2027`. */
export function putsDayFirst(locale: string): boolean | undefined {
  const first = new Intl.DateTimeFormat(locale).formatToParts(0).find(({ type }) => type !== 'literal')?.type;
  return first === 'year' ? undefined : first === 'day';
}
