import { afterAll, beforeAll, beforeEach } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';

export const DATA = '/services/data/v66.0';

/** Plain HTTP to a practice org that is reset before each test. A path is under `DATA` unless it names another root. */
export function useOrgApi(options = {}) {
  let org;
  beforeAll(async () => {
    org = await startPracticeOrg(options);
  });
  beforeEach(() => org.reset());
  afterAll(() => org?.close());

  function as(user) {
    async function send(method, path, body = undefined, headers = {}) {
      const response = await fetch(org.url + (/^\/(services|practice)\//.test(path) ? '' : DATA) + path, {
        method,
        headers: { authorization: `Bearer ${org.users[user].token}`, 'content-type': 'application/json', ...headers },
        body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
      });
      const text = await response.text();
      const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text || null;
      return { status: response.status, headers: response.headers, body: json, code: json?.[0]?.errorCode };
    }
    async function succeed(...request) {
      const { status, body } = await send(...request);
      if (status >= 300) throw new Error(`${request[0]} ${request[1]} gave ${status}: ${JSON.stringify(body)}`);
      return body;
    }
    const queryPath = (soql) => `/query?q=${encodeURIComponent(soql)}`;
    return {
      send,
      query: (soql, headers = {}) => send('GET', queryPath(soql), undefined, headers),
      rows: async (soql) => (await succeed('GET', queryPath(soql))).records,
      create: async (object, values) => (await succeed('POST', `/sobjects/${object}`, values)).id,
      update: (object, id, values) => succeed('PATCH', `/sobjects/${object}/${id}`, values),
      get: (object, id) => succeed('GET', `/sobjects/${object}/${id}`),
      remove: (object, id) => succeed('DELETE', `/sobjects/${object}/${id}`),
    };
  }
  return { org: () => org, admin: as('admin'), rep: as('rep'), support: as('support'), viewer: as('viewer') };
}
