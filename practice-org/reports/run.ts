import { readPath } from '../records/read.ts';
import { type Session, visibleField, visibleObject } from '../records/session.ts';
import type { Row } from '../records/table.ts';
import type { Report, ReportColumn, ReportGrouping } from '../schema/automation.ts';
import type { Value } from '../schema/model.ts';
import { sortOrder } from '../soql/order.ts';
import { parseQuery } from '../soql/parse.ts';
import { matchingRows } from '../soql/source.ts';
import { type Cell, dataTypeOf, detailCell, labelOf, periodStart, SUMMARIES } from './cells.ts';

const MAX_DETAIL_ROWS = 2000;

type Read = (row: Row, path: string) => Value;

interface Group {
  /** `T` for the whole, `0` for its first group, `0_1` for the second group within that. */
  key: string;
  label: string;
  value: Value;
  rows: Row[];
  groupings: Group[];
}

interface Aggregate {
  key: string;
  label: string;
  dataType: string;
  cell(rows: Row[]): Cell;
}

/** The report without the columns and groupings that this user cannot see. */
export function asSeenBy(session: Session, report: Report): Report {
  const isVisible = ({ fields }: ReportColumn): boolean =>
    fields.every((field) => {
      const object = visibleObject(session, field.object);
      return object && visibleField(session, object, field.name);
    });
  const { columns, down, across, sort } = report;
  return {
    ...report,
    columns: columns.filter(isVisible),
    down: down.filter(isVisible),
    across: across.filter(isVisible),
    sort: sort && isVisible(sort) ? sort : undefined,
  };
}

function aggregatesOf(report: Report, read: Read): Aggregate[] {
  const summaries = report.columns.flatMap(({ key, label, path, field, aggregates }) =>
    aggregates
      .flatMap((name) => SUMMARIES[name] ?? [])
      .map((summary) => ({
        key: `${summary.prefix}!${key}`,
        label: `${summary.label} ${label}`,
        dataType: dataTypeOf(field),
        cell(rows: Row[]): Cell {
          const numbers = rows.flatMap((row) => read(row, path) ?? []).map(Number);
          const value = numbers.length > 0 ? summary.of(numbers) : 0;
          return { label: labelOf(field, value), value };
        },
      })),
  );
  const count = (rows: Row[]): Cell => ({ label: labelOf(undefined, rows.length), value: rows.length });
  return [...summaries, { key: 'RowCount', label: 'Record Count', dataType: 'int', cell: count }];
}

export function describeReport(report: Report): object {
  const aggregates = aggregatesOf(report, () => null);
  const info = <Item extends { key: string }>(items: Item[], of: (item: Item, index: number) => object): object =>
    Object.fromEntries(items.map((item, index) => [item.key, of(item, index)]));
  const column = ({ label, field }: ReportColumn): object => ({ label, dataType: dataTypeOf(field) });
  const levels = (groupings: ReportGrouping[]): object =>
    info(groupings, (each, groupingLevel) => ({ ...column(each), groupingLevel }));
  const grouping = ({ key, descending, granularity }: ReportGrouping): object => ({
    name: key,
    sortOrder: descending ? 'Desc' : 'Asc',
    dateGranularity: granularity,
  });
  return {
    reportMetadata: {
      id: report.id,
      name: report.name,
      developerName: report.developerName,
      reportFormat: report.format.toUpperCase(),
      reportType: { type: report.type, label: report.object.labelPlural },
      currency: null,
      aggregates: aggregates.map(({ key }) => key),
      detailColumns: report.columns.map(({ key }) => key),
      groupingsDown: report.down.map(grouping),
      groupingsAcross: report.across.map(grouping),
      reportFilters: report.filters.map(({ key, operation, value }) => ({ column: key, operator: operation, value })),
      scope: report.onlyMine ? 'user' : 'organization',
    },
    reportExtendedMetadata: {
      aggregateColumnInfo: info(aggregates, ({ label, dataType }) => ({ label, dataType })),
      detailColumnInfo: info(report.columns, column),
      groupingColumnInfo: { ...levels(report.down), ...levels(report.across) },
    },
  };
}

/** Totals cover every record. Detail rows stop at 2,000, and `allData` says whether they did. */
export function runReport(session: Session, report: Report, includeDetails: boolean): object {
  const read: Read = (row, path) => readPath(session, report.object, row, path);
  const rows = reportRows(session, report, read);
  const whole = (groupings: ReportGrouping[]): Group => ({
    key: 'T',
    label: '',
    value: null,
    rows,
    groupings: split(rows, groupings, read),
  });
  const [down, across] = [whole(report.down), whole(report.across)];
  const aggregates = aggregatesOf(report, read);
  const dataCells = (row: Row): Cell[] =>
    report.columns.map(({ path, field }) => detailCell(field, read(row, path), read(row, path.replace(/\w+$/, 'Id'))));

  const factMap: Record<string, object> = {};
  let room = MAX_DETAIL_ROWS;
  for (const column of flatten(across)) {
    const inColumn = new Set(column.rows);
    for (const line of flatten(down)) {
      const shared = line.rows.filter((row) => inColumn.has(row));
      const isInnermost = line.groupings.length + column.groupings.length === 0;
      const shown = includeDetails && isInnermost ? shared.slice(0, room) : [];
      room -= shown.length;
      factMap[`${line.key}!${column.key}`] = {
        aggregates: aggregates.map(({ cell }) => cell(shared)),
        ...(includeDetails && { rows: shown.map((row) => ({ dataCells: dataCells(row) })) }),
      };
    }
  }
  return {
    allData: !includeDetails || rows.length <= MAX_DETAIL_ROWS,
    hasDetailRows: includeDetails,
    factMap,
    groupingsDown: { groupings: down.groupings.map(heading) },
    groupingsAcross: { groupings: across.groupings.map(heading) },
    ...describeReport(report),
  };
}

/** Sharing decides the rows. A filter applies even when its field is hidden from the user. */
function reportRows(session: Session, { object, where, onlyMine, sort, rowLimit }: Report, read: Read): Row[] {
  const { user, store } = session;
  const permissions = { ...user.permissions, fields: store.model.users.admin.permissions.fields };
  const conditions = where.length > 0 ? `WHERE (${where.join(') AND (')})` : '';
  const query = parseQuery(`SELECT Id FROM ${object.name} ${onlyMine ? 'USING SCOPE mine' : ''} ${conditions}`);
  const rows = matchingRows({ session: { ...session, user: { ...user, permissions } }, object }, query);
  if (sort) {
    const compare = comparerOf(sort);
    rows.sort((a, b) => compare(read(a, sort.path), read(b, sort.path)));
  }
  return rows.slice(0, rowLimit);
}

function comparerOf({ field, descending }: ReportColumn & { descending: boolean }): (a: Value, b: Value) => number {
  const compare = sortOrder(field);
  return (a, b) =>
    (a === null || b === null ? Number(b === null) - Number(a === null) : compare(a, b)) * (descending ? -1 : 1);
}

function split(rows: Row[], [grouping, ...inner]: ReportGrouping[], read: Read, prefix = ''): Group[] {
  if (!grouping) return [];
  const { field, path, granularity } = grouping;
  const byValue = new Map<Value, Row[]>();
  for (const row of rows) {
    const raw = read(row, path);
    const value = raw !== null && field.type.startsWith('date') ? periodStart(String(raw), granularity) : raw;
    if (!byValue.get(value)?.push(row)) byValue.set(value, [row]);
  }
  const compare = comparerOf(grouping);
  return [...byValue]
    .sort(([a], [b]) => compare(a, b))
    .map(([value, members], index) => ({
      key: `${prefix}${index}`,
      label: labelOf(field, value),
      value,
      rows: members,
      groupings: split(members, inner, read, `${prefix}${index}_`),
    }));
}

function flatten(group: Group): Group[] {
  return [group, ...group.groupings.flatMap(flatten)];
}

function heading({ key, label, value, groupings }: Group): object {
  return { key, label, value, groupings: groupings.map(heading) };
}
