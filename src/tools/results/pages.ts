import { ReinsError } from '../../core/errors.ts';
import { digestOf, type Json, type JsonObject } from '../../core/json.ts';
import type { QueryPage } from '../../salesforce/org.ts';
import type { ReadResult, RunContext } from '../kind.ts';
import { startOf } from './cells.ts';
import { type Line, type Table, tabulate } from './table.ts';

export const PAGE_ROWS = 50;

/** About 8,000 tokens, well inside what MCP hosts take from one call. */
const PAGE_CHARACTERS = 30_000;

/** The input through which a tool's next page is asked for. */
export const CURSOR_INPUT = { cursor: { type: 'string' } };

/** A result of any length, of which a page is shown at a time. */
export interface Listing extends Table {
  /** What one row is: `Case record`, `group`. */
  noun: string;
  total: number;
  pageRows: number;
  /** What the reader must know to take the rows rightly. */
  notes: string[];
  /** Where the org has the rows after `lines`. */
  more?: string | undefined;
  labels?: Record<string, string> | undefined;
}

/** Rows that were fetched but not shown are kept, since running the query again could skip or repeat one. */
interface Continuation extends Listing {
  shown: number;
  /** The first line is the rest of a row that was too long for a page. */
  midRow: boolean;
  request: string;
}

/** The first page of what `load` lists or, when `args` has a cursor, the page that follows that call's. */
export async function paged(args: JsonObject, context: RunContext, load: () => Promise<Listing>): Promise<ReadResult> {
  const { cursor, ...request } = args;
  const listing = cursor
    ? await resumed(String(cursor), request, context)
    : { ...(await load()), shown: 0, midRow: false };
  const { page, rest, split } = takePage(listing);
  const shown = listing.shown + page.length - (split ? 1 : 0);
  const unfinished = rest.length > 0 || listing.more !== undefined;

  // All that Reins says is on the first line, where no value from a record can stand.
  const said = [extent(listing, page.length, unfinished), ...listing.notes];
  if (listing.midRow) said.push('This continues the row that the last page broke off.');
  if (split) said.push('The row breaks off at the end of this page.');
  if (listing.cut)
    said.push('…+N marks N characters or child rows left out; query that one record, or its children, for all.');
  if (unfinished) said.push(`For more, repeat the call with cursor "${context.callId}".`);

  let text = page.length > 0 ? `${said.join(' ')}\n${listing.header}` : said.join(' ');
  let rows = 0;
  for (const [line, records] of page) {
    text += `\n${line}`;
    rows += records;
  }
  if (!unfinished) return { text, rows };
  const continuation: Continuation = { ...listing, lines: rest, shown, midRow: split, request: digestOf(request) };
  return { text, rows, continuation: continuation as unknown as Json };
}

function extent({ noun, total, shown }: Listing & { shown: number }, count: number, unfinished: boolean): string {
  if (shown === 0 && !unfinished) return `${count} ${noun}${count === 1 ? '' : 's'}.`;
  return count === 0 ? `No further ${noun}s here.` : `${noun}s ${shown + 1}-${shown + count} of ${total}.`;
}

async function resumed(cursor: string, request: JsonObject, context: RunContext): Promise<Continuation> {
  const listing = (await context.resume(cursor)) as unknown as Continuation;
  if (listing.request !== digestOf(request)) {
    const next = 'Repeat the earlier arguments exactly, or leave the cursor out.';
    throw new ReinsError('input', 'invalid_cursor', 'That cursor belongs to a call with other arguments.', next);
  }
  if (listing.lines.length > 0 || listing.more === undefined) return listing;
  return { ...listing, ...rowsOf(await context.org.queryMore(listing.more), listing) };
}

function takePage({ lines, pageRows }: Listing): { page: Line[]; rest: Line[]; split: boolean } {
  const [text = '', records = 0] = lines[0] ?? [];
  if (text.length > PAGE_CHARACTERS) {
    const start = startOf(text, PAGE_CHARACTERS);
    return { page: [[start, records]], rest: [[text.slice(start.length), 0], ...lines.slice(1)], split: true };
  }
  let count = 0;
  let size = 0;
  for (const [line] of lines) {
    size += line.length;
    if (count === pageRows || size > PAGE_CHARACTERS) break;
    count++;
  }
  return { page: lines.slice(0, count), rest: lines.slice(count), split: false };
}

/** One of the org's pages as rows. Cells are cut only when whole ones would crowd other rows off a page. */
export function rowsOf(
  { records, totalSize, nextRecordsUrl }: QueryPage,
  { labels, pageRows }: Pick<Listing, 'labels' | 'pageRows'>,
): Table & Pick<Listing, 'more'> {
  const whole = tabulate(records, { labels });
  const size = whole.lines.reduce((sum, [text]) => sum + text.length, 0);
  const crowded = totalSize > 1 && size / Math.ceil(records.length / Math.min(pageRows, PAGE_ROWS)) > PAGE_CHARACTERS;
  return { ...(crowded ? tabulate(records, { labels, brief: true }) : whole), more: nextRecordsUrl };
}

/** A listing of rows that are all at hand. */
export function listingOf(
  noun: string,
  header: string,
  lines: Line[],
  pageRows: number,
  notes: string[] = [],
): Listing {
  return { noun, header, lines, pageRows, notes, total: lines.length, cut: false };
}
