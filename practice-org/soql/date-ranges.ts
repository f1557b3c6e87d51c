import { type CalendarDate, startOfMonth, startOfWeek, startOfYear, today } from '@internationalized/date';
import type { OrgUser } from '../schema/model.ts';

const NAMED = new Map([
  ['YESTERDAY', 'LAST_DAY'],
  ['TODAY', 'THIS_DAY'],
  ['TOMORROW', 'NEXT_DAY'],
  ['LAST_90_DAYS', 'LAST_N_DAYS:90'],
  ['NEXT_90_DAYS', 'NEXT_N_DAYS:90'],
]);

const SINGLE = /^(LAST|THIS|NEXT)_(WEEK|MONTH|(?:FISCAL_)?(?:QUARTER|YEAR))$/;
const COUNTED = /^(?:(LAST|NEXT)_N_([A-Z_]+)S|N_([A-Z_]+)S_AGO):(\d{1,5})$/;
const UNIT = /^(DAY|WEEK|MONTH|(?:FISCAL_)?(?:QUARTER|YEAR))$/;

/** A run of calendar units, counted from the one that holds today. `to` is the first unit after it. */
interface Span {
  unit: string;
  from: number;
  to: number;
}

export function isDateRange(literal: string): boolean {
  return spanOf(literal) !== undefined;
}

/** The first day of a date literal and the day after its last, in the user's calendar. The fiscal year starts in January. */
export function dateRange(literal: string, user: OrgUser): [CalendarDate, CalendarDate] {
  const { unit, from, to } = spanOf(literal) ?? { unit: 'DAY', from: 0, to: 0 };
  const day = today(user.timeZone);
  const start = (offset: number): CalendarDate => {
    if (unit === 'DAY') return day.add({ days: offset });
    if (unit === 'WEEK') return startOfWeek(day, user.locale.replace('_', '-')).add({ weeks: offset });
    if (unit === 'MONTH') return startOfMonth(day).add({ months: offset });
    if (unit.endsWith('QUARTER')) return startOfMonth(day).add({ months: offset * 3 - ((day.month - 1) % 3) });
    return startOfYear(day).add({ years: offset });
  };
  return [start(from), start(to)];
}

function spanOf(literal: string): Span | undefined {
  const name = NAMED.get(literal) ?? literal;
  const single = SINGLE.exec(name) ?? (name === literal ? null : /^(\w+)_(DAY)$/.exec(name));
  if (single) {
    const from = ['LAST', 'THIS', 'NEXT'].indexOf(single[1] ?? '') - 1;
    return { unit: single[2] ?? '', from, to: from + 1 };
  }
  const [, direction, runUnit, agoUnit, digits] = COUNTED.exec(name) ?? [];
  const unit = runUnit ?? agoUnit ?? '';
  const count = Number(digits);
  if (!UNIT.test(unit)) return undefined;
  if (direction === 'NEXT') return { unit, from: 1, to: count + 1 };
  // LAST_N_DAYS includes today; the longer units leave out the current one.
  if (direction === 'LAST') return { unit, from: -count, to: unit === 'DAY' ? 1 : 0 };
  return { unit, from: -count, to: 1 - count };
}
