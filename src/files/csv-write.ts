import Papa from 'papaparse';

/** Apostrophes that the text already has count too, so that `unguard` can take exactly one away. */
const FORMULA_START = /^'*[=+\-@\t\r＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+([.,]\d+)?$/;
const BYTE_ORDER_MARK = '\uFEFF';

/** CSV for people to open in a spreadsheet, in pieces. No cell can run as a formula. */
export async function* writeCsv(header: string[], batches: AsyncIterable<string[][]>): AsyncIterable<string> {
  yield BYTE_ORDER_MARK + lines([header]);
  for await (const rows of batches) if (rows.length > 0) yield lines(rows);
}

function lines(rows: string[][]): string {
  const guarded = rows.map((cells) => cells.map(guard));
  return `${Papa.unparse(guarded, { quotes: true })}\r\n`;
}

function guard(cell: string): string {
  return FORMULA_START.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
}

/** Drops the apostrophe that Reins and other exporters put before a cell that looks like a formula. */
export function unguard(cell: string): string {
  return cell[0] === "'" && FORMULA_START.test(cell) ? cell.slice(1) : cell;
}
