import type { PlanSource, SourceColumn } from '../../core/plan.ts';
import { unambiguousDate } from '../../files/cells/dates.ts';
import { choose } from '../../files/cells/notation.ts';
import { readNumber, unambiguousNumber } from '../../files/cells/numbers.ts';
import { writeCsv } from '../../files/csv-write.ts';
import { type Cell, textOf } from '../../files/source.ts';
import { openTable, type Table } from '../../files/table.ts';
import { openAttachment } from '../../store/attachments.ts';
import type { Store } from '../../store/store.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { fatesOf } from './fates.ts';

const ADDED_COLUMNS = ['Import line', 'Import error'];
/** A row whose outcome is unknown is not among them: importing it again could make a duplicate. */
const NOT_APPLIED = ['rejected', 'failed', 'skipped', 'not sent'];

/** The file's own rows that were not applied, each with its reason, ready to be corrected and imported again. */
export async function rejectedRows(
  store: Store,
  call: PlannedCall,
  source: PlanSource,
): Promise<AsyncIterable<string>> {
  const table = await openTable(await openAttachment(store, call.userId, source.handle), source.columns, source.sheet);
  const isKept = (_: unknown, at: number): boolean => !ADDED_COLUMNS.includes(table.headers[at] ?? '');
  async function* rows(): AsyncIterable<string[][]> {
    const reasons = await reasonsByLine(store, call);
    const columns = columnsByPosition(table, source);
    for await (const batch of table.rows()) {
      yield batch.flatMap(({ line, cells }) => {
        const reason = reasons.get(line);
        if (reason === undefined) return [];
        const width = Math.max(table.headers.length, cells.length);
        const texts = Array.from({ length: width }, (_, at) => portable(cells[at] ?? '', columns.get(at)));
        return [[String(line), reason, ...texts.filter(isKept)]];
      });
    }
  }
  return writeCsv([...ADDED_COLUMNS, ...table.headers.filter(isKept)], rows());
}

function columnsByPosition({ positions }: Table, { columns }: PlanSource): Map<number, SourceColumn | undefined> {
  return new Map(positions.map((position, index) => [position, columns[index]]));
}

async function reasonsByLine(store: Store, call: PlannedCall): Promise<Map<number, string>> {
  const reasons = new Map<number, string>();
  for await (const fates of fatesOf(store, call)) {
    for (const { line, object, result, reason } of fates) {
      if (object === call.plan.header.lane && NOT_APPLIED.includes(result)) reasons.set(line, reason || result);
    }
  }
  return reasons;
}

/** The rows that proved a column's notation may not be among these, so a cell must keep its meaning without them. */
function portable(cell: Cell, column: SourceColumn | undefined): string {
  const text = textOf(cell);
  if (column?.reads === 'date') return unambiguousDate(text, column.notation, column.latestYear);
  if (column?.reads !== 'number') return text;
  const readings = readNumber(text);
  const isClear = readings[0] === readings[1] || readings.includes(undefined);
  const number = typeof cell === 'object' ? cell.number : isClear ? undefined : choose(readings, column.notation);
  return number === undefined ? text : unambiguousNumber(number, column.notation) + (text.endsWith('%') ? '%' : '');
}
