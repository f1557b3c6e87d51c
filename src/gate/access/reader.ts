import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { fieldOf } from '../../salesforce/fields.ts';
import type { OrgReader, OrgRecord, QueryPage, SearchRequest } from '../../salesforce/org.ts';
import { outsideAccess, type Policy } from './policy.ts';
import type { Rewrites } from './rewrites.ts';
import { Trim } from './trim.ts';

const PICKLIST = /^\/ui-api\/object-info\/(\w+)\/picklist-values\/\w+\/(\w+)$/;

/** The user's view of the org, less all that an agent's access closes. */
export function narrowedReader(rewrites: Rewrites, org: OrgReader): OrgReader {
  const { policy } = rewrites;
  return {
    user: () => org.user(),
    memberships: () => org.memberships(),
    listObjects: () => policy.list(org),
    describe: async (name) => (await policy.object(org, name)).describe,

    async query(source, options) {
      const { soql, trim } = await rewrites.of(org, source);
      return trimmed(await org.query(soql, options), trim, source);
    },

    async queryEach(sources) {
      const queries = await Promise.all(
        sources.map(async (source) => ({ source, ...(await rewrites.of(org, source)) })),
      );
      const pages = await org.queryEach(queries.map(({ soql }) => soql));
      return queries.map(({ trim, source }, index) => trimmed(pages[index] as QueryPage, trim, source));
    },

    async queryMore(next) {
      const [, url, source] = /^(\S+) (.+)$/s.exec(next) ?? [];
      if (!url || !source) {
        throw new ReinsError('input', 'invalid_cursor', 'That is not the next page of a query.', 'Run it again.');
      }
      const { trim } = await rewrites.of(org, source);
      return trimmed(await org.queryMore(url), trim, source);
    },

    search: (request) => search(policy, org, request),

    async get<T>(path: string): Promise<T> {
      const [, object, field] = PICKLIST.exec(path) ?? [];
      if (!object || !field) throw outsideAccess("That cannot be narrowed to this agent's access.");
      fieldOf((await policy.object(org, object)).describe, field);
      return org.get<T>(path);
    },
  };
}

/** The next page's address carries its query, so that any process can trim that page in the same way. */
function trimmed(page: QueryPage, trim: Trim, source: string): QueryPage {
  for (const record of page.records) trim.apply(record);
  return page.nextRecordsUrl ? { ...page, nextRecordsUrl: `${page.nextRecordsUrl} ${source}` } : page;
}

async function search(policy: Policy, org: OrgReader, request: SearchRequest): Promise<OrgRecord[]> {
  const trims = new Map<string, Trim>();
  const objects = request.objects.map(async ({ name, fields: wanted, where }) => {
    const { describe, masked, rowRule } = await policy.readable(org, name);
    if (!describe.searchable || where) {
      throw outsideAccess(`This agent cannot search ${describe.name}.`, 'Query it with LIKE.');
    }
    const fields = wanted.map((field) => fieldOf(describe, field).name);
    const trim = new Trim();
    for (const field of fields) if (masked.has(field)) trim.masked.add(field);
    trims.set(describe.name, trim);
    return { name: describe.name, fields, where: rowRule()?.toSoql() };
  });
  const found = await org.search({ ...request, objects: await Promise.all(objects) });
  return found.filter((record) => trims.get(String((record.attributes as JsonObject).type))?.apply(record));
}
