import type { Value } from '../../core/json.ts';
import type { FieldDescribe } from '../../salesforce/org.ts';

/** Whether sending `wanted` would leave the field as it is, given how Salesforce stores each type. */
export function isStoredAs(field: FieldDescribe, stored: Value, wanted: Value): boolean {
  if (stored === wanted) return true;
  if (stored === null || wanted === null) return false;
  if (typeof wanted === 'number') return stored === rounded(wanted, field.scale);
  const [a, b] = [String(stored), String(wanted)];
  switch (field.type) {
    case 'datetime':
      return Math.floor(Date.parse(a) / 1000) === Math.floor(Date.parse(b) / 1000);
    case 'email':
      return a.toLowerCase() === b.toLowerCase();
    case 'multipicklist':
      return a.split(';').sort().join() === b.split(';').sort().join();
    case 'textarea':
      return a.replaceAll('\r\n', '\n') === b;
    default:
      return a === b.replaceAll('\n', ' ');
  }
}

/** Half away from zero, in decimal, so that 1.005 becomes 1.01. */
function rounded(number: number, places: number): number {
  return Math.sign(number) * Number(`${Math.round(Number(`${Math.abs(number)}e${places}`))}e-${places}`);
}
