import { type Criterion, choicesOf } from '../formulas/criteria.ts';
import type { Report, ReportColumn, ReportGrouping } from '../schema/automation.ts';
import type { SObject, Value } from '../schema/model.ts';
import { pathName, resolvePath } from '../schema/objects.ts';
import type { Project } from './project.ts';
import type { Component } from './source.ts';
import type { Xml } from './xml.ts';

/** Standard report types name their columns in a scheme of their own. These are the ones that no rule gives. */
const COLUMN_PATHS: Record<string, string> = {
  ACCOUNT_NAME: 'Account.Name',
  CLOSED: 'IsClosed',
  CREATED_DATEONLY: 'CreatedDate',
  CUST_ID: 'Id',
  CUST_NAME: 'Name',
  CUST_OWNER_NAME: 'Owner.Name',
  EMPLOYEES: 'NumberOfEmployees',
  EXP_AMOUNT: 'ExpectedRevenue',
  FULL_NAME: 'Owner.Name',
  LAST_UPDATE: 'LastModifiedDate',
  OWNER: 'Owner.Name',
  RECORDTYPE: 'RecordType.Name',
  SALES: 'AnnualRevenue',
  'USERS.NAME': 'Owner.Name',
  WON: 'IsWon',
};

const INTERVALS: Record<string, string> = {
  CURFY: 'THIS_FISCAL_YEAR',
  CURRENT: 'THIS_FISCAL_QUARTER',
  CURY: 'THIS_YEAR',
  CURRENTQ: 'THIS_QUARTER',
  PREVFY: 'LAST_FISCAL_YEAR',
  PREVY: 'LAST_YEAR',
  PREVQ: 'LAST_QUARTER',
  NEXTQ: 'NEXT_QUARTER',
};

const SIGNS: Record<string, string> = { lessThan: '<', lessOrEqual: '<=', greaterThan: '>', greaterOrEqual: '>=' };
const RELATIVE_DATE =
  /^(?:today|yesterday|tomorrow|(last|this|next) ?(\d+)? ?((?:fiscal )?(?:day|week|month|quarter|year))?s?)$/i;

export async function loadReports(project: Project): Promise<Report[]> {
  const reports: Report[] = [];
  await project.source.each('report', (component) => void reports.push(loadReport(project, component)));
  return reports;
}

function loadReport(project: Project, { name: developerName, file, xml }: Component): Report {
  const [type, format, name] = [xml.need('reportType'), xml.text('format') ?? 'Tabular', xml.need('name')];
  const object = project.objects.get(type.replace(/^CustomEntity\$|List$/g, '').toLowerCase());
  if (!object) throw new Error(`the report type ${type} is not modelled`);
  const unmodelled = ['block', 'buckets', 'crossFilters', 'aggregates'].find((element) => xml.has(element));
  if (unmodelled) throw new Error(`a report with <${unmodelled}> is not modelled`);

  const column = (key: string): ReportColumn => columnOf(project, object, key);
  const grouping = (each: Xml): ReportGrouping => ({
    ...column(each.need('field')),
    descending: each.text('sortOrder') === 'Desc',
    granularity: each.text('dateGranularity') ?? 'Day',
  });
  const filter = xml.child('filter');
  const filters = filter.all('criteriaItems').map((item) => {
    return { ...column(item.need('column')), operation: item.need('operator'), value: item.text('value') ?? '' };
  });
  const sortKey = xml.text('sortColumn');
  const report = {
    name,
    developerName,
    format,
    type,
    object,
    columns: xml
      .all('columns')
      .map((each) => ({ ...column(each.need('field')), aggregates: each.texts('aggregateTypes') })),
    down: xml.all('groupingsDown').map(grouping),
    across: xml.all('groupingsAcross').map(grouping),
    filters,
    where: [...joinFilters(filters, filter.text('booleanFilter')), ...timeFrame(xml.child('timeFrameFilter'), column)],
    onlyMine: ['user', 'useronly'].includes(xml.text('scope') ?? ''),
    sort: sortKey ? { ...column(sortKey), descending: xml.text('sortOrder') === 'Desc' } : undefined,
    rowLimit: xml.number('rowLimit', 0) || undefined,
  };
  const row = {
    Name: name,
    DeveloperName: developerName,
    Format: format,
    Description: xml.text('description') ?? null,
  };
  const FolderName = file.split('/').at(-2)?.replace('unfiled$public', 'Public Reports').replaceAll('_', ' ') ?? null;
  return { ...report, id: project.seed('Report', { ...row, FolderName }).Id };
}

/** `STAGE_NAME` is StageName, `OPPORTUNITY_NAME` is Name, and `Case.Machine__c` is Machine__c. */
function columnOf(project: Project, object: SObject, key: string): ReportColumn {
  const spellings = [key, key.replaceAll('_', ''), COLUMN_PATHS[key] ?? key];
  const ownPrefix = new RegExp(`^${object.name}[.$]?`, 'i');
  const candidates = spellings.flatMap((spelling) => [spelling, spelling.replace(ownPrefix, '')]);
  const fields = candidates.map((path) => resolvePath(project.objects, object, path)).find(Boolean);
  const field = fields?.at(-1);
  if (!fields || !field) throw new Error(`the column ${key} is not modelled`);
  const label = fields.length > 1 && field.nameField ? `${fields.at(-2)?.relationshipName} Name` : field.label;
  return { key, label, path: pathName(fields), fields, field };
}

function joinFilters(filters: Criterion[], logic: string | undefined): string[] {
  const conditions = filters.map(toSoql);
  return logic ? [logic.replace(/\d+/g, (position) => `(${conditions[Number(position) - 1]})`)] : conditions;
}

function timeFrame(xml: Xml, column: (key: string) => ReportColumn): string[] {
  const interval = xml.text('interval')?.replace('INTERVAL_', '');
  const bounds = { greaterOrEqual: xml.text('startDate'), lessOrEqual: xml.text('endDate') };
  const condition = (operation: string, value: string): string =>
    toSoql({ ...column(xml.need('dateColumn')), operation, value });
  if (interval && interval !== 'CUSTOM')
    return [condition('equals', INTERVALS[interval]?.replaceAll('_', ' ') ?? interval)];
  return Object.entries(bounds).flatMap(([operation, value]) => (value ? condition(operation, value) : []));
}

function toSoql(criterion: Criterion): string {
  const { path, operation, field } = criterion;
  const isDate = field.type.startsWith('date');
  const relative = isDate ? relativeDate(criterion.value) : undefined;
  if (!relative && field.type === 'datetime' && /^\d{4}-\d\d-\d\d$/.test(criterion.value)) {
    return `DAY_ONLY(${path}) ${SIGNS[operation] ?? (operation === 'notEqual' ? '!=' : '=')} ${criterion.value}`;
  }
  const choices = relative ? [relative] : choicesOf(criterion);
  const literal = (value: Value): string =>
    typeof value === 'string' && !isDate ? `'${value.replace(/['\\]/g, '\\$&')}'` : `${value}`;
  const anyOf = (toCondition: (value: Value) => string): string => choices.map(toCondition).join(' OR ');
  const like = (before: string): string =>
    anyOf((value) => `${path} LIKE '${before}${`${value}`.replace(/['\\%_]/g, '\\$&')}%'`);

  if (operation in SIGNS) return anyOf((value) => `${path} ${SIGNS[operation]} ${literal(value)}`);
  if (operation === 'equals') return anyOf((value) => `${path} = ${literal(value)}`);
  if (operation === 'notEqual') return choices.map((value) => `${path} != ${literal(value)}`).join(' AND ');
  if (operation === 'startsWith') return like('');
  if (operation === 'contains') return like('%');
  if (operation === 'notContain') return `NOT (${like('%')})`;
  if (operation === 'includes' || operation === 'excludes')
    return `${path} ${operation} (${choices.map(literal).join(', ')})`;
  throw new Error(`the operator "${operation}" is not supported`);
}

/** `LAST 30 DAYS` and `LAST30` are both `LAST_N_DAYS:30`. */
function relativeDate(text: string): string | undefined {
  const [whole, when, count, unit = 'day'] = RELATIVE_DATE.exec(text) ?? [];
  const literal = count ? `${when}_N_${unit}s:${count}` : when ? `${when}_${unit}` : whole;
  return literal?.toUpperCase().replaceAll(' ', '_');
}
