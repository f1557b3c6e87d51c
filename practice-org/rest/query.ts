import { OrgError } from '../errors.ts';
import type { Cursor } from '../org.ts';
import type { RecordJson } from '../records/present.ts';
import { columnMetadata } from '../soql/column-metadata.ts';
import { executeQuery } from '../soql/execute.ts';
import type { Printer } from '../soql/select.ts';
import { type ApiRequest, ok, type Reply, type Route } from './route.ts';

const SMALLEST_BATCH = 200;
const LARGEST_BATCH = 2000;

interface Page {
  totalSize: number;
  done: boolean;
  nextRecordsUrl?: string;
  records: RecordJson[];
}

function query(request: ApiRequest): Reply {
  const soql = request.query.get('q');
  if (!soql) throw new OrgError('MALFORMED_QUERY', 'A query string has to be specified');
  const result = executeQuery(request.session, soql, request.resource === '/queryAll');
  if (request.query.get('columns') === 'true') return ok({ columnMetadata: columnMetadata(request.session, soql) });
  const hint = Number(/batchSize=(\d+)/i.exec(request.headers['sforce-query-options'] ?? '')?.[1] ?? LARGEST_BATCH);
  const batchSize = Math.min(LARGEST_BATCH, Math.max(SMALLEST_BATCH, hint));
  // Summaries have no further pages, whatever the hint says.
  return ok(
    page(
      request,
      { userId: request.session.user.id, result, batchSize: result.unpaged ? LARGEST_BATCH : batchSize },
      0,
    ),
  );
}

function queryMore(request: ApiRequest, locator: string): Reply {
  const [, id = '', offset] = /^(\w+)-(\d+)$/.exec(locator) ?? [];
  const cursor = request.org.cursors.get(id);
  if (cursor?.userId !== request.session.user.id || Number(offset) >= cursor.result.length) {
    throw new OrgError('INVALID_QUERY_LOCATOR', 'invalid query locator');
  }
  return ok(page(request, cursor, Number(offset), id));
}

/** Child rows count towards the batch, and a long list of them gets a cursor of its own. */
function page(request: ApiRequest, cursor: Cursor, offset: number, cursorId?: string): Page {
  const { org, version } = request;
  const { result, batchSize } = cursor;
  const records: RecordJson[] = [];
  let childRows = 0;
  const printer: Printer = {
    version,
    nested: (children) => {
      const nested = page(request, { ...cursor, result: children }, 0);
      childRows += nested.records.length;
      return nested;
    },
  };
  let next = offset;
  while (next < result.length && records.length + childRows < batchSize) records.push(result.record(next++, printer));
  if (next >= result.length) return { totalSize: result.totalSize, done: true, records };
  const id = cursorId ?? org.store.newId('01g');
  org.cursors.set(id, cursor);
  return {
    totalSize: result.totalSize,
    done: false,
    nextRecordsUrl: `/services/data/v${version}/query/${id}-${next}`,
    records,
  };
}

export const queryRoutes: Route[] = [
  { method: 'GET', path: '/query', handle: query },
  { method: 'GET', path: '/queryAll', handle: query },
  { method: 'GET', path: '/query/:locator', handle: queryMore },
  { method: 'GET', path: '/queryAll/:locator', handle: queryMore },
];
