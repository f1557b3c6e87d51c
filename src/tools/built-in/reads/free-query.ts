import { nearest } from '../../../core/nearest.ts';
import { picklistValuesOf } from '../../../salesforce/fields.ts';
import { OrgError, type OrgReader } from '../../../salesforce/org.ts';
import { literalValue } from '../../../salesforce/soql/comparisons.ts';
import { parseQuery } from '../../../salesforce/soql/parse.ts';
import { type Resolved, resolveQuery } from '../../../salesforce/soql/resolve.ts';
import { comparisonsIn, literalsOf, type Query } from '../../../salesforce/soql/syntax.ts';
import { quoted } from '../../results/cells.ts';
import { type Listing, PAGE_ROWS } from '../../results/pages.ts';
import { outlineOf, queryListing } from '../../results/query-listing.ts';

/** A LIMIT up to this many rows is taken as a wish to see them all at once. */
const LARGEST_PAGE = 200;

/**
 * Runs SOQL that the model wrote. Its names are checked only once the org has refused it or found nothing, so that a
 * good query costs one request and a bad one still gets the nearest valid choices.
 */
export async function freeQuery(org: OrgReader, source: string, labels?: Record<string, string>): Promise<Listing> {
  const query = parseQuery(source);
  const outline = { ...outlineOf(source, query), ...(labels && { labels }) };
  const soql = query.redundant.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), source);
  let listing: Listing;
  try {
    listing = await queryListing(org, soql, outline, Math.min(outline.limit || PAGE_ROWS, LARGEST_PAGE));
  } catch (error) {
    if (!(error instanceof OrgError && error.status === 400)) throw error;
    throw (await resolvedIfPossible(org, source, query))?.errors[0] ?? error;
  }
  const nothing = listing.total === 0 || (listing.total === 1 && /^[0\t]+$/.test(listing.lines[0]?.[0] ?? ''));
  if (!nothing || !comparesText(query)) return listing;
  const operands = (await resolvedIfPossible(org, source, query))?.operands;
  return { ...listing, notes: [...listing.notes, ...(operands ? picklistNotes(operands) : [])] };
}

/** Advice is an extra: failing to get it must not hide the org's own answer. */
function resolvedIfPossible(org: OrgReader, source: string, query: Query): Promise<Resolved | undefined> {
  return resolveQuery(org, source, query).catch(() => undefined);
}

function comparesText({ where }: Query): boolean {
  return comparisonsIn(where?.filter)
    .flatMap(literalsOf)
    .some(({ kind }) => kind === 'string');
}

/** Salesforce answers a misspelt picklist value with no rows, which reads like a fact. */
function picklistNotes(operands: Resolved['operands']): string[] {
  return [...operands].flatMap(([comparison, { field }]) => {
    if (field.type !== 'picklist' || !['=', 'IN'].includes(comparison.operator)) return [];
    const choices = picklistValuesOf(field);
    const known = new Set(choices.map((choice) => choice.toLowerCase()));
    const values = literalsOf(comparison).flatMap((literal) =>
      literal.kind === 'string' ? String(literalValue(literal)) : [],
    );
    const stranger = values.find((value) => !known.has(value.toLowerCase()));
    if (!stranger || choices.length === 0) return [];
    const close = nearest(stranger, choices);
    const offered = (close.length > 0 ? close : choices.slice(0, 10)).map(quoted).join(', ');
    return `${quoted(stranger.slice(0, 100))} is not a value of ${field.name}; try ${offered}.`;
  });
}
