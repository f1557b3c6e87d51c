import type { Json, Value } from '../core/json.ts';
import { fieldOf } from './fields.ts';
import type { OrgReader, OrgRecord, QueryPage } from './org.ts';
import { soqlLiteral } from './soql/literals.ts';
import { MAX_STATEMENT } from './soql/syntax.ts';

/** As many as one page holds, so that a look-up by id needs no second page. */
const VALUES_PER_QUERY = 2000;

export interface RecordsRequest {
  object: string;
  /** API names or parent paths, already checked: they go into the query as they are. `Id` is always read. */
  fields: Iterable<string>;
  /** The field that `values` are values of. `Id` unless given. */
  by?: string;
  /** Any number. Repeats and empty values are ignored. */
  values: Iterable<Value>;
  /** A further condition, already escaped. */
  where?: string;
  includeDeleted?: boolean;
}

/** Every record that has one of the values, once each and in no set order. Those the user cannot see are left out. */
export async function readRecords(org: OrgReader, request: RecordsRequest): Promise<OrgRecord[]> {
  const { includeDeleted } = request;
  const soqls = await queriesFor(org, request);
  const pages = includeDeleted
    ? await Promise.all(soqls.map((soql) => org.query(soql, { includeDeleted })))
    : await org.queryEach(soqls);
  return recordsOf(org, pages);
}

/** Several look-ups of live records, which share requests to the org. */
export async function readEach(
  org: OrgReader,
  requests: Omit<RecordsRequest, 'includeDeleted'>[],
): Promise<OrgRecord[][]> {
  const soqls = await Promise.all(requests.map((request) => queriesFor(org, request)));
  const pages = await org.queryEach(soqls.flat());
  return Promise.all(soqls.map(({ length }) => recordsOf(org, pages.splice(0, length))));
}

async function queriesFor(org: OrgReader, request: RecordsRequest): Promise<string[]> {
  const { object, by = 'Id' } = request;
  const values = [...request.values].filter((value) => value !== null && value !== '');
  if (values.length === 0) return [];
  const key = by === 'Id' ? { name: 'Id', type: 'id' } : fieldOf(await org.describe(object), by);
  const also = request.where ? `(${request.where}) AND ` : '';
  const head = `SELECT ${distinctNames(['Id', ...request.fields]).join(',')} FROM ${object} WHERE ${also}${key.name} IN `;
  const literals = new Set(values.map((value) => soqlLiteral(key, value)));
  return listsOf(literals, MAX_STATEMENT - head.length - 2).map((list) => `${head}(${list.join(',')})`);
}

async function recordsOf(org: OrgReader, pages: QueryPage[]): Promise<OrgRecord[]> {
  const records = (await Promise.all(pages.map((page) => withLaterPages(org, page)))).flat();
  return pages.length === 1 ? records : [...new Map(records.map((record) => [record.Id, record])).values()];
}

/** The value of a field or parent path, written in the org's casing. An empty parent gives null. */
export function valueAt(record: OrgRecord, path: string): Value {
  return path.split('.').reduce<Json>((value, key) => (value as OrgRecord | null)?.[key] ?? null, record) as Value;
}

/** Every row of a query, however many pages that takes. */
export async function queryAllPages(org: Pick<OrgReader, 'query' | 'queryMore'>, soql: string): Promise<OrgRecord[]> {
  return withLaterPages(org, await org.query(soql));
}

async function withLaterPages(org: Pick<OrgReader, 'queryMore'>, first: QueryPage): Promise<OrgRecord[]> {
  const pages = [first.records];
  for (let page = first; page.nextRecordsUrl; ) {
    page = await org.queryMore(page.nextRecordsUrl);
    pages.push(page.records);
  }
  return pages.flat();
}

/** Salesforce refuses a query that selects a field twice, in whatever letter case. */
export function distinctNames(names: string[]): string[] {
  return [...new Map(names.map((name) => [name.toLowerCase(), name])).values()];
}

function listsOf(literals: Iterable<string>, room: number): string[][] {
  const lists: string[][] = [];
  let list: string[] = [];
  let left = 0;
  for (const literal of literals) {
    if (literal.length >= left || list.length === VALUES_PER_QUERY) {
      list = [];
      lists.push(list);
      left = room;
    }
    list.push(literal);
    left -= literal.length + 1;
  }
  return lists;
}
