import { ReinsError } from '../core/errors.ts';

/** A file that can be read from its start any number of times. */
export interface FileSource {
  name: string;
  size: number;
  chunks(): AsyncIterable<Uint8Array>;
}

/** A number that a workbook stores as one, so no locale applies to it. `text` keeps zeros that its format adds. */
interface NumberCell {
  number: number;
  text: string;
}

/** A workbook's dates and times arrive as ISO 8601 text without a zone. */
export type Cell = string | NumberCell;

export interface Row {
  /** Where the row starts: the line in a text editor, or the row number in a workbook. */
  line: number;
  cells: Cell[];
  /** No line break follows it, so the file may have been cut off inside it. */
  open?: true;
}

/** Rows that are not blank, in batches. The event loop gets a turn between batches. */
export type Rows = AsyncIterable<Row[]>;

export function textOf(cell: Cell | undefined): string {
  return typeof cell === 'object' ? cell.text : (cell ?? '');
}

export function unreadable(file: FileSource, code: string, cause: string, next: string): ReinsError {
  return new ReinsError('input', code, `${file.name} ${cause}.`, next);
}
