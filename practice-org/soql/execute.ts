import type { Session } from '../records/session.ts';
import { aggregate, isAggregate } from './aggregate.ts';
import type { Query } from './ast.ts';
import { resolveObject } from './columns.ts';
import { resolveOperand } from './functions.ts';
import { compileOrder } from './order.ts';
import { parseQuery } from './parse.ts';
import { malformed, withPosition } from './query-error.ts';
import { compileSelect, type ResultSet } from './select.ts';
import { matchingRows } from './source.ts';

/** These note that a record was looked at, which the practice org does not track. The rest are for Apex or Knowledge. */
const ALLOWED_MODIFIERS = new Set(['FOR VIEW', 'FOR REFERENCE']);

/** Runs SOQL as the session's user. A refusal is an `OrgError`. */
export function executeQuery(session: Session, soql: string, includeDeleted = false): ResultSet {
  return withPosition(soql, () => {
    const query = parseQuery(soql);
    const scope = { session, object: resolveObject(session, query.from), aliases: query.aliases };
    const refused = query.modifiers.find((modifier) => !ALLOWED_MODIFIERS.has(modifier));
    if (refused) throw malformed(`${refused} is not allowed in this context`, query.from.at);
    const counts = isBareCount(query);
    if (!counts && isAggregate(query)) {
      const records = aggregate(scope, query, matchingRows(scope, query, includeDeleted));
      return {
        totalSize: records.length,
        length: records.length,
        unpaged: true,
        record: (index) => records[index] ?? {},
      };
    }
    const select = compileSelect(scope, counts ? { ...query, select: [] } : query);
    const order = compileOrder(query, (expression) => resolveOperand(scope, expression));
    const enough = query.orderBy.length === 0 && !query.offset ? query.limit : undefined;
    const result = select(order(matchingRows(scope, query, includeDeleted, enough)));
    return counts ? { ...result, length: 0 } : result;
  });
}

function isBareCount({ select, groupBy, orderBy, from }: Query): boolean {
  const counts = select.some(
    (item) =>
      item.kind === 'expression' &&
      item.expression.kind === 'call' &&
      item.expression.name === 'COUNT' &&
      item.expression.args.length === 0,
  );
  if (counts && select.length + groupBy.length + orderBy.length > 1) {
    throw malformed('COUNT() cannot be used with other fields, GROUP BY or ORDER BY; use COUNT(Id)', from.at);
  }
  return counts;
}
