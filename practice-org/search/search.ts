import { OrgError } from '../errors.ts';
import type { RecordJson } from '../records/present.ts';
import { type Session, visibleFields, visibleObject } from '../records/session.ts';
import type { Field } from '../schema/model.ts';
import { resolveObject } from '../soql/columns.ts';
import { resolveOperand } from '../soql/functions.ts';
import { compileOrder } from '../soql/order.ts';
import { parseQuery } from '../soql/parse.ts';
import { withPosition } from '../soql/query-error.ts';
import { compileSelect } from '../soql/select.ts';
import { matchingRows } from '../soql/source.ts';
import { compileTerm, indexText, type TermTest } from './term.ts';

/** One object to look in. `fields` and `clauses` (WHERE, ORDER BY, LIMIT) are SOQL. */
export interface Target {
  object: string;
  fields: string;
  clauses: string;
}

export interface Search {
  term: string;
  /** Which fields to look at: ALL, NAME, EMAIL, PHONE or SIDEBAR. */
  group: string;
  /** With none, every searchable object is looked in. */
  targets: Target[];
  limit?: number;
}

const MAX_RESULTS = 2000;
const ROWS_OF_ONE_OBJECT = 250;

const isName = (field: Field): boolean => field.nameField || ['Subject', 'Company'].includes(field.name);
const isTextual = (field: Field): boolean =>
  ['string', 'textarea', 'combobox', 'email', 'phone', 'url'].includes(field.type);

const GROUPS: Record<string, (field: Field) => boolean> = {
  ALL: isTextual,
  NAME: isName,
  EMAIL: ({ type }) => type === 'email',
  PHONE: ({ type }) => type === 'phone',
  SIDEBAR: (field) => isName(field) || field.type === 'email' || field.type === 'phone' || field.externalId,
};

/** Finds records as the session's user. A write can be found at once, where Salesforce's index would lag. */
export function runSearch(session: Session, version: string, search: Search): RecordJson[] {
  const inGroup = GROUPS[search.group.toUpperCase()];
  if (!inGroup) throw new OrgError('MALFORMED_SEARCH', `${search.group} is not a search group`);
  const matches = compileTerm(search.term);
  const everywhere = [...session.store.model.objects.values()]
    .filter(({ name, searchable }) => searchable && visibleObject(session, name))
    .map(({ name }) => ({ object: name, fields: 'Id', clauses: '' }));
  const targets = search.targets.length > 0 ? search.targets : everywhere;
  const hasBounds =
    search.limit !== undefined || targets.some(({ clauses }) => /\b(WHERE|ORDER|LIMIT)\b/i.test(clauses));
  const limit = Math.min(
    search.limit ?? MAX_RESULTS,
    targets.length === 1 && !hasBounds ? ROWS_OF_ONE_OBJECT : MAX_RESULTS,
  );
  const found = targets.map((target) => searchObject(session, version, target, inGroup, matches));
  return shareOut(found, limit);
}

function searchObject(
  session: Session,
  version: string,
  target: Target,
  inGroup: (field: Field) => boolean,
  matches: TermTest,
): RecordJson[] {
  const soql = `SELECT ${target.fields} FROM ${target.object} ${target.clauses}`;
  return withPosition(soql, () => {
    const query = parseQuery(soql);
    const scope = { session, object: resolveObject(session, query.from), aliases: query.aliases };
    if (!scope.object.searchable)
      throw new OrgError('INVALID_TYPE', `entity type ${scope.object.name} does not support search`);
    const select = compileSelect(scope, query);
    const order = compileOrder(query, (expression) => resolveOperand(scope, expression));
    const fields = visibleFields(session, scope.object).filter(inGroup);
    const rows = matchingRows(scope, query).filter((row) =>
      matches(indexText(fields.flatMap(({ name }) => (row[name] ? String(row[name]) : [])))),
    );
    const result = select(order(rows).slice(0, MAX_RESULTS));
    return Array.from({ length: result.length }, (_, index) => result.record(index, { version, nested: () => null }));
  });
}

/** An overall limit is spread evenly over the objects that have results. */
function shareOut(lists: RecordJson[][], limit: number): RecordJson[] {
  const kept = lists.map((): RecordJson[] => []);
  let left = limit;
  for (let rank = 0; left > 0 && lists.some((list) => rank < list.length); rank++) {
    lists.forEach((list, index) => {
      const record = list[rank];
      if (record && left-- > 0) kept[index]?.push(record);
    });
  }
  return kept.flat();
}
