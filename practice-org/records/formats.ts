import { toLongId } from '../schema/ids.ts';

const ID = /^[a-zA-Z0-9]{15}([a-zA-Z0-9]{3})?$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_TIME = /^(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{1,9})?)(Z|[+-]\d\d:?\d\d)?$/;
const TIME = /^((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d{1,3}))?Z?$/;

// Each parser gives the spelling in which the value is stored and printed, or undefined for text that is not one.

export function parseId(text: string): string | undefined {
  if (!ID.test(text)) return undefined;
  const id = toLongId(text);
  return text.length === 15 || id === text ? id : undefined;
}

export function parseDate(text: string): string | undefined {
  // Date.parse reads 30 February as a day in March, so the day is compared too.
  return DATE.test(text) && new Date(text).getUTCDate() === Number(text.slice(8)) ? text : undefined;
}

export function parseDateTime(text: string): string | undefined {
  const [, date = '', time, zone = 'Z'] = DATE_TIME.exec(text) ?? [];
  const instant = Date.parse(`${date}T${time}${zone}`);
  return parseDate(date) && !Number.isNaN(instant) ? formatDateTime(instant) : undefined;
}

export function parseTime(text: string): string | undefined {
  const [, time, fraction = ''] = TIME.exec(text) ?? [];
  return time && `${time}.${fraction.padEnd(3, '0')}Z`;
}

/** Salesforce keeps whole seconds. Text in this form sorts in the order of time. */
export function formatDateTime(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, -5)}.000+0000`;
}
