import type { Value } from '../core/json.ts';
import { fieldOf } from './fields.ts';
import type { OrgReader, OrgRecord, QueryPage } from './org.ts';
import { MAX_STATEMENT } from './queries.ts';
import { soqlLiteral } from './soql/literals.ts';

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
  includeDeleted?: boolean;
}

/** Every record that has one of the values, once each and in no set order. Those the user cannot see are left out. */
export async function readRecords(org: OrgReader, request: RecordsRequest): Promise<OrgRecord[]> {
  const { object, by = 'Id', includeDeleted } = request;
  const values = [...request.values].filter((value) => value !== null && value !== '');
  if (values.length === 0) return [];
  const key = by === 'Id' ? { name: 'Id', type: 'id' } : fieldOf(await org.describe(object), by);
  const head = `SELECT ${distinctNames(['Id', ...request.fields]).join(',')} FROM ${object} WHERE ${key.name} IN `;
  const literals = new Set(values.map((value) => soqlLiteral(key, value)));
  const soqls = listsOf(literals, MAX_STATEMENT - head.length - 2).map((list) => `${head}(${list.join(',')})`);

  const pages = includeDeleted
    ? await Promise.all(soqls.map((soql) => org.query(soql, { includeDeleted })))
    : await org.queryEach(soqls);
  const records = (await Promise.all(pages.map((page) => withLaterPages(org, page)))).flat();
  return soqls.length === 1 ? records : [...new Map(records.map((record) => [record.Id, record])).values()];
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
