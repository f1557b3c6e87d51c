import Papa from 'papaparse';
import { unguard } from './csv-write.ts';
import { type FileSource, type Row, type Rows, unreadable } from './source.ts';
import { openText } from './text.ts';

/** Where two fit equally well, the earlier wins. */
const SEPARATORS = [',', ';', '\t', '|'];
/** Bulk API 2.0 takes no longer row. */
const MAX_ROW_CHARACTERS = 400_000;
const OPENING_CHARACTERS = 60_000;
/** How exports keep Excel from dropping leading zeros: `="00123"`. */
const TEXT_FORMULA = /^="([^"]*)"$/;

/** The file as one separator would split it. */
export interface CsvReading {
  opening: Row[];
  rows(): Rows;
}

/** One reading for each separator that the file may use. The caller knows best which of them makes sense. */
export async function readCsv(file: FileSource): Promise<CsvReading[]> {
  const text = await openText(file);
  let opening = '';
  for await (const piece of withLineFeeds(text())) {
    opening += piece;
    if (opening.length >= OPENING_CHARACTERS) break;
  }
  const declared = /^"?sep=(.)"?\r?\n/i.exec(opening)?.[1];
  const used = declared ? [declared] : SEPARATORS.filter((each) => each === ',' || opening.includes(each));
  return used.map((separator) => ({
    opening: splitter(separator)(opening.slice(0, OPENING_CHARACTERS), true).rows,
    rows: () => streamRows(file, withLineFeeds(text()), separator),
  }));
}

async function* streamRows(file: FileSource, text: AsyncIterable<string>, separator: string): Rows {
  const split = splitter(separator);
  const take = (piece: string, last: boolean): Row[] => {
    const { rows, fault } = split(piece, last);
    if (fault) throw unreadable(file, 'file_damaged', `cannot be read: ${fault}`, 'Fix that line, or save it again.');
    return rows;
  };
  for await (const piece of text) yield take(piece, false);
  yield take('', true);
}

type Split = (piece: string, last: boolean) => { rows: Row[]; fault: string | undefined };

/** Splits text that arrives in pieces, holding an unfinished row back for the next piece. */
function splitter(delimiter: string): Split {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  const tighten = withoutSpaceBeforeQuotes(delimiter);
  let [held, line] = ['', 1];
  return (piece, last) => {
    const text = tighten(last ? `${withoutEndMarks(held + piece)}\n` : held + piece);
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !last);
    const badQuote = errors.find(({ row = 0 }) => row < data.length)?.row;
    const [hasQuotes, hasNul] = [text.includes('"'), text.includes('\0')];
    const rows: Row[] = [];
    let fault: string | undefined;
    for (const [index, cells] of data.entries()) {
      if (index === badQuote) fault ??= `a quote that opens on line ${line} is not closed where its cell ends`;
      if (hasNul && cells.some((cell) => cell.includes('\0')))
        fault ??= `line ${line} holds a NUL byte, which is not text`;
      const row: Row = { line, cells: cells.map(clean) };
      if (last) row.open = true;
      if (row.cells.some(Boolean)) rows.push(row);
      line += hasQuotes ? 1 + lineBreaksIn(cells) : 1;
    }
    held = text.slice(meta.cursor);
    if (!last && held.length > MAX_ROW_CHARACTERS) {
      fault ??= `the row on line ${line} passes 400,000 characters, or has a quote that is never closed`;
    }
    return { rows, fault };
  };
}

/** People type `a, "b, c"`, but the parser sees a quote only at the very start of a cell. */
function withoutSpaceBeforeQuotes(delimiter: string): (text: string) => string {
  const escaped = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const quotedCell = new RegExp(`(?<=^|[\\n${escaped}]) *("[^"]*(?:""[^"]*)*"?)`, 'g');
  return (text) => (text.includes(' "') ? text.replace(quotedCell, '$1') : text);
}

function clean(raw: string): string {
  const cell = raw.trim();
  if (cell[0] === "'") return unguard(cell);
  return cell[0] === '=' ? cell.replace(TEXT_FORMULA, '$1') : cell;
}

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells) if (cell.includes('\n')) count += cell.split('\n').length - 1;
  return count;
}

/** Some mainframe and DOS exports end in NUL or Ctrl-Z. */
function withoutEndMarks(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0' || text[end - 1] === '\x1a') end--;
  return text.slice(0, end);
}

/** Makes every line end in a line feed. A carriage return before one is trimmed with its cell. */
async function* withLineFeeds(text: AsyncIterable<string>): AsyncIterable<string> {
  let carried = '';
  for await (const next of text) {
    const piece = carried + next;
    carried = piece.endsWith('\r') ? '\r' : '';
    yield piece.slice(0, piece.length - carried.length).replace(/\r(?!\n)/g, '\n');
  }
}
