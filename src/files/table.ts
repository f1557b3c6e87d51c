import { setImmediate as nextTurn } from 'node:timers/promises';
import { suggest } from '../core/nearest.ts';
import { readBody, type TableRow } from './body.ts';
import { formatOf } from './format.ts';
import { compareHeaders, findHeader, fold, type Header } from './header.ts';
import { parseInWorker, type WorkbookSheet } from './parse-in-worker.ts';
import { type FileSource, type Row, type Rows, textOf, unreadable } from './source.ts';

export interface Table {
  /** Absent for CSV. */
  sheet?: string;
  headerLine: number;
  headers: string[];
  /** Where each wanted column is, in the order they were asked for. */
  positions: number[];
  /** Streams the data rows, as often as it is called. `skip` hears of totals, footers and repeated headers. */
  rows(skip?: (row: Row) => void): AsyncIterable<TableRow[]>;
}

export interface WantedColumn {
  header: string;
  /** What a second header row might call it. */
  aliases?: string[];
}

interface Candidate {
  sheet?: string;
  header: Header;
  rows(): Rows;
}

/** Every table in a file: one for CSV, and one for each sheet that is neither hidden nor empty. */
export async function openTables(file: FileSource, sheet?: string): Promise<Table[]> {
  return (await findCandidates(file, [], sheet)).map((candidate) => toTable(candidate, [], []));
}

/** The one table that has all the wanted columns. */
export async function openTable(file: FileSource, wanted: WantedColumn[], sheet?: string): Promise<Table> {
  const names = wanted.map(({ header }) => header);
  const candidates = await findCandidates(file, names, sheet);
  const complete = candidates.filter(({ header }) => header.matches === names.length);
  if (complete.length > 1) {
    const sheets = quoted(complete.map((each) => each.sheet ?? ''));
    throw unreadable(file, 'sheet_ambiguous', `has these columns on several sheets: ${sheets}`, 'Name one in `sheet`.');
  }
  const best = candidates.reduce((a, b) => (compareHeaders(a.header, b.header) <= 0 ? a : b));
  return toTable(best, wanted, locate(file, best.header.row, names));
}

async function findCandidates(file: FileSource, wanted: string[], sheet: string | undefined): Promise<Candidate[]> {
  const format = await formatOf(file);
  if (format === 'pdf' || format === 'docx') {
    throw unreadable(file, 'file_unsupported', 'is a document, not a table', 'Attach a CSV or XLSX file.');
  }
  const readings =
    format === 'csv'
      ? await (await import('./csv-read.ts')).readCsv(file)
      : chooseSheets(file, await parseInWorker(file, format), sheet).map(readSheet);
  const found = readings.flatMap(({ opening, ...reading }) => {
    const header = findHeader(opening, wanted);
    return header ? [{ ...reading, header }] : [];
  });
  if (found.length === 0) throw unreadable(file, 'file_empty', 'has no rows', 'Attach a file with a header and rows.');
  return format === 'csv' ? found.sort((a, b) => compareHeaders(a.header, b.header)).slice(0, 1) : found;
}

function chooseSheets(file: FileSource, sheets: WorkbookSheet[], name: string | undefined): WorkbookSheet[] {
  if (name === undefined) return sheets.filter(({ hidden }) => !hidden);
  const named = sheets.find((each) => each.name === name) ?? sheets.find((each) => fold(each.name) === fold(name));
  if (named) return [named];
  const choices = quoted(sheets.map((each) => each.name));
  throw unreadable(file, 'sheet_not_found', `has no sheet "${name}"`, `Its sheets are ${choices}.`);
}

function readSheet({ name, pages }: WorkbookSheet): { sheet: string; opening: Row[]; rows(): Rows } {
  return {
    sheet: name,
    opening: JSON.parse(pages[0] ?? '[]'),
    async *rows() {
      for (const page of pages) {
        yield JSON.parse(page);
        await nextTurn();
      }
    },
  };
}

function locate(file: FileSource, { cells, line }: Row, names: string[]): number[] {
  const headers = cells.map(textOf);
  const where = (test: (header: string) => boolean): number[] =>
    [...headers.keys()].filter((at) => test(headers[at] ?? ''));
  const missing: string[] = [];
  const positions = names.map((name) => {
    const exact = where((header) => header === name);
    const [position = -1, other] = exact.length > 0 ? exact : where((header) => fold(header) === fold(name));
    if (other !== undefined) {
      throw unreadable(file, 'column_repeated', `has two columns named "${name}" on line ${line}`, 'Rename one.');
    }
    if (position < 0) missing.push(name);
    return position;
  });
  if (missing.length === 0) return positions;
  const present = headers.filter(Boolean);
  const spare = headers.filter((header, at) => header && !positions.includes(at));
  throw unreadable(
    file,
    'column_missing',
    `has no column ${quoted(missing)}. Its header, on line ${line}, has ${quoted(present)}`,
    `Add or rename the column in the file, and attach it again. ${suggest(missing[0] ?? '', spare, '')}`.trim(),
  );
}

function toTable({ sheet, header: { row }, rows }: Candidate, wanted: WantedColumn[], positions: number[]): Table {
  const headers = row.cells.map(textOf);
  const headings = new Map(
    (wanted.length > 0 ? positions : [...headers.keys()]).map((position, index) => [
      position,
      [headers[position] ?? '', ...(wanted[index]?.aliases ?? [])].map(fold),
    ]),
  );
  const layout = { header: row, delimited: sheet === undefined, headings };
  return {
    ...(sheet !== undefined && { sheet }),
    headerLine: row.line,
    headers,
    positions,
    rows: (skip = () => {}) => readBody(rows(), layout, skip),
  };
}

/** Names from a file, cut to a length that a message can carry. */
export function quoted(names: string[], limit = 30): string {
  const shown = names.slice(0, limit).map((name) => JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name));
  return shown.join(', ') + (names.length > limit ? ` and ${names.length - limit} more` : '');
}
