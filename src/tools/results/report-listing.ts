import { ReinsError } from '../../core/errors.ts';
import type { Json, Value } from '../../core/json.ts';
import { quoted, row } from './cells.ts';
import { type Listing, listingOf, PAGE_ROWS } from './pages.ts';
import type { Line } from './table.ts';

interface ReportCell {
  label: string | null;
  value: Json;
}

interface Grouping extends ReportCell {
  key: string;
  groupings?: Grouping[];
}

type ColumnInfo = Record<string, { label: string } | undefined>;

/** What the Reports API returns for a run. */
export interface ReportResult {
  allData: boolean;
  /** By `down!across`, where each is a grouping's key, or `T` for all. */
  factMap: Record<string, { aggregates: ReportCell[]; rows?: { dataCells: ReportCell[] }[] } | undefined>;
  groupingsDown?: { groupings: Grouping[] };
  groupingsAcross?: { groupings: Grouping[] };
  reportMetadata: {
    name: string;
    reportFormat: string;
    aggregates: string[];
    detailColumns: string[];
    groupingsDown?: { name: string }[];
    groupingsAcross?: { name: string }[];
  };
  reportExtendedMetadata: Record<
    'aggregateColumnInfo' | 'detailColumnInfo' | 'groupingColumnInfo',
    ColumnInfo | undefined
  >;
}

/** A group, named by its value at each level of grouping. */
interface Group {
  key: string;
  values: Value[];
}

const ALL = '(all)';

/** One table: a row for each group's subtotals, and then the detail rows. The grand totals go in the notes. */
export function reportListing(report: ReportResult): Listing {
  const { factMap, reportMetadata: layout, reportExtendedMetadata: info } = report;
  if (layout.reportFormat === 'MULTI_BLOCK') {
    throw new ReinsError(
      'tool',
      'joined_report',
      'Reins cannot show a joined report.',
      'Run a report of one of its blocks.',
    );
  }
  const { groupingsDown = [], groupingsAcross = [] } = layout;
  const groupings = labelsOf(
    [...groupingsDown, ...groupingsAcross].map(({ name }) => name),
    info.groupingColumnInfo,
  );
  const aggregates = labelsOf(layout.aggregates, info.aggregateColumnInfo);
  const subtotalColumns = groupings.length > 0 ? aggregates : [];
  const downs = groupsOf(report.groupingsDown?.groupings, groupingsDown.length);
  const acrosses = groupsOf(report.groupingsAcross?.groupings, groupingsAcross.length);

  const subtotals: Value[][] = [];
  const details: Value[][] = [];
  for (const { key, values: group } of crossed(downs, acrosses, factMap)) {
    const facts = factMap[key];
    if (facts && key !== 'T!T') subtotals.push([...group, ...facts.aggregates.map(plain)]);
    for (const { dataCells } of facts?.rows ?? [])
      details.push([...group, ...subtotalColumns.map(() => null), ...dataCells.map(plain)]);
  }

  const totals =
    factMap['T!T']?.aggregates.map((total, index) => `${quoted(aggregates[index] ?? '')} ${plain(total)}`) ?? [];
  const notes = [`Report ${quoted(layout.name)}.`];
  if (totals.length > 0) notes.push(`Totals: ${totals.join(', ')}.`);
  if (subtotals.length > 0 && details.length > 0) notes.push(`The first ${subtotals.length} rows are subtotals.`);
  if (!report.allData) notes.push('Salesforce cut this report at its row limit, so rows are missing.');
  const header = row([
    ...groupings,
    ...subtotalColumns,
    ...(details.length > 0 ? labelsOf(layout.detailColumns, info.detailColumnInfo) : []),
  ]);
  const lines = [...subtotals, ...details].map((values): Line => [row(values), 1]);
  return listingOf('row', header, lines, PAGE_ROWS, notes);
}

function labelsOf(names: string[], info: ColumnInfo | undefined): string[] {
  return names.map((name) => info?.[name]?.label ?? name);
}

/** Every group along one side of the report, in the report's order. */
function groupsOf(top: Grouping[] | undefined, levels: number): Group[] {
  const padded = (values: Value[]): Value[] => [
    ...values,
    ...Array<Value>(Math.max(levels - values.length, 0)).fill(ALL),
  ];
  const walk = (groupings: Grouping[] | undefined, above: Value[]): Group[] =>
    (groupings ?? []).flatMap((grouping) => {
      const values = [...above, grouping.value === null ? null : grouping.label];
      return [{ key: grouping.key, values: padded(values) }, ...walk(grouping.groupings, values)];
    });
  return [...walk(top, []), { key: 'T', values: padded([]) }];
}

/** The pairs of groups that have facts. The keys of `factMap` itself come in no order. */
function crossed(downs: Group[], acrosses: Group[], factMap: ReportResult['factMap']): Group[] {
  return downs.flatMap((down) =>
    acrosses.flatMap((across) => {
      const key = `${down.key}!${across.key}`;
      return factMap[key] ? { key, values: [...down.values, ...across.values] } : [];
    }),
  );
}

/** Labels follow the user's locale, so numbers and dates are taken by value. For a name, the value is only an id. */
function plain({ label, value }: ReportCell): Value {
  if (typeof value === 'string') return /^\d{4}-\d\d-\d\d(T|$)/.test(value) ? value : label;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || typeof value.amount !== 'number') return label;
  return value.currency ? `${value.amount} ${value.currency}` : value.amount;
}
