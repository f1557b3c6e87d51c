/** How a report prints values: each has a raw `value` and a `label` for people. */
import { decimal, sum } from '../records/read.ts';
import type { Field, Value } from '../schema/model.ts';

export interface Cell {
  label: string;
  value: unknown;
}

const plain = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const money = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function labelOf(field: Field | undefined, value: Value): string {
  if (value === null) return '-';
  if (typeof value === 'number') {
    return field?.type === 'currency'
      ? money.format(value)
      : plain.format(value) + (field?.type === 'percent' ? '%' : '');
  }
  if (field?.type.startsWith('date')) return new Date(String(value)).toLocaleDateString('en-US', { timeZone: 'UTC' });
  return field?.picklistValues.find((each) => each.value === value)?.label ?? String(value);
}

/** A name's value is the id of the record that it names, and an amount's is an object. */
export function detailCell(field: Field, value: Value, recordId: Value): Cell {
  const label = labelOf(field, value);
  if (value === null) return { label, value };
  if (field.nameField) return { label, value: recordId };
  return { label, value: field.type === 'currency' ? { amount: value, currency: null } : value };
}

export function dataTypeOf(field: Field): string {
  return ['reference', 'combobox'].includes(field.type) ? 'string' : field.type;
}

/** By the name that a report file gives it. Each takes at least one number. */
export const SUMMARIES: Record<string, { prefix: string; label: string; of(values: number[]): number }> = {
  Sum: { prefix: 's', label: 'Sum of', of: sum },
  Average: { prefix: 'a', label: 'Average', of: (values) => decimal(sum(values) / values.length) },
  Maximum: { prefix: 'mx', label: 'Largest', of: (values) => values.reduce((a, b) => Math.max(a, b)) },
  Minimum: { prefix: 'm', label: 'Smallest', of: (values) => values.reduce((a, b) => Math.min(a, b)) },
};

/** The first day of the period that a date falls in. Weeks start on Sunday. */
export function periodStart(date: string, granularity: string): string {
  const [year, month] = [date.slice(0, 4), Number(date.slice(5, 7))];
  const firstOf = (first: number): string => `${year}-${String(first).padStart(2, '0')}-01`;
  if (granularity.endsWith('Year')) return firstOf(1);
  if (granularity.endsWith('Quarter')) return firstOf(month - ((month - 1) % 3));
  if (granularity === 'Month') return firstOf(month);
  const day = new Date(date.slice(0, 10));
  if (granularity === 'Week') day.setUTCDate(day.getUTCDate() - day.getUTCDay());
  return day.toISOString().slice(0, 10);
}
