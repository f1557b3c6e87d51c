import type { RecordsStep, RowChange } from '../../core/plan.ts';

const COLLECTION_ROWS = 200;
/** Salesforce advises Bulk API above this many rows. */
export const BULK_ABOVE_ROWS = 2000;

export function inRequests(rows: RowChange[], mayUseBulk: boolean): Pick<RecordsStep, 'transport' | 'rows'>[] {
  if (mayUseBulk && rows.length > COLLECTION_ROWS) return [{ transport: 'bulk', rows }];
  return Array.from({ length: Math.ceil(rows.length / COLLECTION_ROWS) }, (_, index) => ({
    transport: 'records',
    rows: rows.slice(index * COLLECTION_ROWS, (index + 1) * COLLECTION_ROWS),
  }));
}

/** Those of the known names that these rows' lookups point to. */
export function namesIn(rows: RowChange[], fields: string[], known: Map<string, string>): Record<string, string> {
  const values = new Set(fields.flatMap((field) => rows.flatMap(({ before, after }) => [before[field], after[field]])));
  return Object.fromEntries([...values].flatMap((id) => (known.has(String(id)) ? [[id, known.get(String(id))]] : [])));
}
