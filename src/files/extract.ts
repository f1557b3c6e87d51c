import { type FileFormat, formatOf } from './format.ts';
import { parseInWorker } from './parse-in-worker.ts';
import { type FileSource, textOf, unreadable } from './source.ts';
import { openTables, type Table } from './table.ts';

/** Apex has 6 MB of heap for a synchronous request, and parsing JSON takes several times its length. */
const MAX_EXTRACT_BYTES = 1_000_000;

/** What an executor receives, whatever the file was. A document has no tables, and a table has no text. */
export interface Extract {
  name: string;
  format: FileFormat;
  text: string | null;
  tables: { sheet: string | null; headers: string[]; rows: { line: number; cells: string[] }[] }[];
}

export async function extractFile(file: FileSource, sheet?: string): Promise<Extract> {
  const format = await formatOf(file);
  const extract: Extract = { name: file.name, format, text: null, tables: [] };
  let room = MAX_EXTRACT_BYTES;
  const spend = (part: unknown): void => {
    room -= Buffer.byteLength(JSON.stringify(part)) + 1;
    if (room >= 0) return;
    const cause = 'holds more than 1 MB of data, which is too much for one Apex request';
    throw unreadable(file, 'file_too_large', cause, 'Split the file, or import its rows with a file-mapping tool.');
  };
  if (format === 'pdf' || format === 'docx') extract.text = await documentText(file, format);
  else for (const table of await openTables(file, sheet)) extract.tables.push(await extractTable(file, table, spend));
  spend({ ...extract, tables: extract.tables.map((table) => ({ ...table, rows: [] })) });
  return extract;
}

async function documentText(file: FileSource, format: 'pdf' | 'docx'): Promise<string> {
  const text = (await parseInWorker(file, format)).trim();
  if (text) return text;
  const next = 'If it is a scan, run text recognition (OCR) on it and attach the result.';
  throw unreadable(file, 'file_has_no_text', 'has no text that can be read', next);
}

async function extractTable(
  file: FileSource,
  table: Table,
  spend: (part: unknown) => void,
): Promise<Extract['tables'][number]> {
  const rows: Extract['tables'][number]['rows'] = [];
  const { headers } = table;
  for await (const batch of table.rows()) {
    for (const { line, cells, fault } of batch) {
      if (fault) throw unreadable(file, 'file_damaged', `has a row that does not fit, on line ${line}`, fault);
      const width = Math.max(headers.length, cells.findLastIndex(Boolean) + 1);
      const row = { line, cells: Array.from({ length: width }, (_, column) => textOf(cells[column])) };
      spend(row);
      rows.push(row);
    }
  }
  return { sheet: table.sheet ?? null, headers, rows };
}
