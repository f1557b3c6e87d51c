import { z } from 'zod';
import { OrgError } from '../errors.ts';
import { type ApiRequest, badJson, jsonBody, ok, type Reply, type Route } from '../rest/route.ts';
import { runSearch, type Search } from './search.ts';
import { parseSosl } from './sosl.ts';

const names = z.array(z.string()).optional();
const limit = z.coerce.number().int().positive().optional();
const text = z.string().optional();

const parametersSchema = z.object({
  q: z.string(),
  in: text,
  fields: names,
  sobjects: z
    .array(z.object({ name: z.string().regex(/^\w+$/), fields: names, where: text, orderBy: text, limit }))
    .default([]),
  defaultLimit: limit,
  overallLimit: limit,
});

function answer({ session, version }: ApiRequest, search: Search): Reply {
  return ok({ searchRecords: runSearch(session, version, search) });
}

function sosl(request: ApiRequest): Reply {
  const statement = request.query.get('q');
  if (!statement) throw new OrgError('MALFORMED_SEARCH', 'A search string has to be specified');
  return answer(request, parseSosl(statement));
}

function parameterized(request: ApiRequest, given: unknown): Reply {
  const { data, error } = parametersSchema.safeParse(given);
  if (!data) throw badJson(z.prettifyError(error));
  const clause = (keyword: string, value?: string | number): string => (value ? `${keyword} ${value} ` : '');
  const targets = data.sobjects.map(({ name, fields, where, orderBy, limit }) => ({
    object: name,
    fields: (fields ?? data.fields ?? ['Id']).join(', '),
    clauses: clause('WHERE', where) + clause('ORDER BY', orderBy) + clause('LIMIT', limit ?? data.defaultLimit),
  }));
  return answer(request, { term: data.q, group: data.in ?? 'ALL', targets, limit: data.overallLimit });
}

/** The query string's form of the POST body: `sobject=Account&Account.fields=Id,Name`. */
function fromQuery(query: URLSearchParams): unknown {
  const all = Object.fromEntries(query);
  const sobjects = query.getAll('sobject').map((name) => ({
    name,
    fields: all[`${name}.fields`]?.split(','),
    where: all[`${name}.where`],
    orderBy: all[`${name}.orderBy`],
    limit: all[`${name}.limit`],
  }));
  return { ...all, fields: all.fields?.split(','), sobjects };
}

export const searchRoutes: Route[] = [
  { method: 'GET', path: '/search', handle: sosl },
  {
    method: 'GET',
    path: '/parameterizedSearch',
    handle: (request) => parameterized(request, fromQuery(request.query)),
  },
  {
    method: 'POST',
    path: '/parameterizedSearch',
    handle: (request) => parameterized(request, jsonBody(request)),
    readsOnly: () => true,
  },
];
