import { ReinsError } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import { API_ROOT } from './api.ts';
import type { OrgClient, ReadRequest } from './client.ts';
import type { OrgReader, OrgRecord, QueryPage, RequestObserver, SearchRequest } from './org.ts';
import { orgError } from './problems.ts';
import { checkLength } from './soql/syntax.ts';

/** Salesforce takes 16,384 bytes of URL and headers together, and a token may be a JWT of a few thousand. */
const MAX_URL = 12_000;
const QUERIES_PER_COMPOSITE = 5;
const NEXT_PAGE = /^\/services\/data\/v\d+\.\d\/query(All)?\/[\w-]+$/;

type Queries = Pick<OrgReader, 'query' | 'queryEach' | 'queryMore' | 'search'>;

/** The paths to record data. */
export function queriesOf(client: OrgClient, observe?: RequestObserver): Queries {
  async function firstPages(requests: ReadRequest[]): Promise<QueryPage[]> {
    const [only] = requests;
    if (only && requests.length === 1 && only.path.length <= MAX_URL) return [await client.read(only, observe)];
    const compositeRequest = requests.map(({ path, headers }, index) => ({
      method: 'GET',
      url: path,
      referenceId: `q${index}`,
      httpHeaders: headers,
    }));
    const { compositeResponse } = await client.read<{
      compositeResponse: { referenceId: string; httpStatusCode: number; body: Json }[];
    }>({ path: '/composite', body: { allOrNone: false, compositeRequest } }, observe);
    return compositeRequest.map(({ referenceId }) => {
      const reply = compositeResponse.find((each) => each.referenceId === referenceId);
      if (reply?.httpStatusCode !== 200) throw orgError(reply?.httpStatusCode ?? 502, reply?.body);
      return reply.body as unknown as QueryPage;
    });
  }

  return {
    async query(soql, options) {
      const [page] = await firstPages([queryRequest(soql, options)]);
      return page as QueryPage;
    },

    async queryEach(soqls) {
      const requests = soqls.map((soql) => queryRequest(soql));
      const groups: ReadRequest[][] = [];
      while (requests.length > 0) groups.push(requests.splice(0, QUERIES_PER_COMPOSITE));
      return (await Promise.all(groups.map(firstPages))).flat();
    },

    async queryMore(path) {
      if (NEXT_PAGE.test(path)) return client.read({ path }, observe);
      throw new ReinsError('input', 'invalid_cursor', 'That is not the next page of a query.', 'Run the query again.');
    },

    async search({ text, objects, limit }: SearchRequest) {
      // Without objects, Salesforce would search all of them.
      if (objects.length === 0) return [];
      const body = { q: searchTerm(text), sobjects: objects, defaultLimit: limit };
      return (await client.read<{ searchRecords: OrgRecord[] }>({ path: '/parameterizedSearch', body }, observe))
        .searchRecords;
    },
  };
}

/** Percent-encoding also hides `@{` in a value from Composite, which would read it as a reference. */
function queryRequest(soql: string, options?: Parameters<OrgReader['query']>[1]): ReadRequest {
  checkLength(soql);
  const batchSize = options?.batchSize && Math.min(Math.max(options.batchSize, 200), 2000);
  return {
    path: `${API_ROOT}/${options?.includeDeleted ? 'queryAll' : 'query'}?${new URLSearchParams({ q: soql })}`,
    headers: batchSize ? { 'sforce-query-options': `batchSize=${batchSize}` } : undefined,
  };
}

/** Reserved characters lose their meaning by a backslash, and the words that are operators by quotes. */
function searchTerm(text: string): string {
  return text.replace(/[?&|!{}[\]()^~*:\\"'+-]/g, '\\$&').replace(/(?<=^|\s)(and|or|not)(?=\s|$)/gi, '"$1"');
}
