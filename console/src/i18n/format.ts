import { locale } from './i18n.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const dateTime = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });

export function formatTime(time: string): string {
  return dateTime.format(new Date(time));
}

/** Such as "5 minutes ago" or "in 23 hours". */
export function formatFromNow(time: string): string {
  const ms = Date.parse(time) - Date.now();
  const [unit, size] = UNITS.find(([, length]) => Math.abs(ms) >= length) ?? [];
  return unit ? relative.format(Math.round(ms / size), unit) : relative.format(0, 'second');
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(locale, { maximumFractionDigits: 20, ...options });
}
