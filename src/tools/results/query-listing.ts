import type { OrgReader } from '../../salesforce/org.ts';
import { isAggregate, type Query } from '../../salesforce/soql/syntax.ts';
import { row } from './cells.ts';
import { type Listing, listingOf, rowsOf } from './pages.ts';

const KEEP_NAME = new Set(['TOLABEL', 'FORMAT', 'CONVERTCURRENCY']);

/** What must be known of a query to present its reply. */
export interface QueryOutline {
  noun: string;
  labels?: Record<string, string>;
  /** `SELECT COUNT()`, which answers in the total and has no rows. */
  onlyCounts?: boolean;
  /** The query's own LIMIT. */
  limit?: number | undefined;
}

export function outlineOf(source: string, query: Query): QueryOutline {
  const { select, from, limit } = query;
  const [first] = select;
  const fixedLimit = limit?.kind === 'number' ? Number(limit.text) : undefined;
  if (!isAggregate(query)) return { noun: `${from.text} record`, limit: fixedLimit };
  // Salesforce numbers the functions that have no alias, but for those that keep their field's name.
  const unnamed = select.filter((item) => item.kind === 'function' && !item.alias && !KEEP_NAME.has(item.name));
  const labels = Object.fromEntries(
    unnamed.map(({ start, end }, index) => [`expr${index}`, source.slice(start, end).replace(/\s+/g, ' ')]),
  );
  const onlyCounts = first?.kind === 'function' && first.args.length === 0;
  return { noun: 'row', labels, onlyCounts, limit: fixedLimit };
}

/** Runs a query in one request. It gets no LIMIT of ours, so that the org tells the true total. */
export async function queryListing(
  org: OrgReader,
  soql: string,
  outline: QueryOutline,
  pageRows: number,
): Promise<Listing> {
  const { noun, labels, onlyCounts, limit } = outline;
  const page = await org.query(soql, { batchSize: pageRows });
  const total = page.totalSize;
  const notes = total === limit ? ['LIMIT reached; more may match.'] : [];
  if (onlyCounts) return listingOf(noun, 'COUNT()', [[row([total]), 1]], 1, notes);
  return { noun, labels, pageRows, total, notes, ...rowsOf(page, { labels, pageRows }) };
}
