import { z } from '@hono/zod-openapi';
import { applyDefinitions, checkDefinitions } from '../../definitions/apply.ts';
import { type DefinitionId, labelOf } from '../../definitions/definition.ts';
import { diffDefinitions, notFound, restoreVersion, retireDefinition, saveDefinition } from '../../definitions/edit.ts';
import { exportDefinitions } from '../../definitions/export.ts';
import { definitionsSchema } from '../../definitions/json-schema.ts';
import { loadCatalog } from '../../definitions/load-catalog.ts';
import { listVersions, live, readLatest, type Version } from '../../definitions/stored.ts';
import type { Store } from '../../store/store.ts';
import { route } from '../route.ts';
import { category } from '../schemas/calls.ts';
import { count, flag, name, text } from '../schemas/common.ts';
import { definitionType, draft, reportSchema, versionSchema } from '../schemas/definitions.ts';
import { scope, tier } from '../schemas/tools.ts';

const access = { keys: ['admin'], admin: true } as const;
const reading = { method: 'get', access } as const;
const reporting = { method: 'post', access, reply: reportSchema } as const;

const params = z.object({ type: definitionType, name });
const baseVersion = count.min(0).describe('The version that you were looking at, or 0 for a new definition');
const prune = z.boolean().optional().describe('Retire the saved definitions that are not among these');
const sources = z.array(z.strictObject({ path: name, text: text.describe('YAML') }));
const bundle = z.strictObject({ sources, prune });

export const definitionRoutes = {
  listDefinitions: route(
    {
      ...reading,
      path: '/api/definitions',
      summary: 'The newest version of each saved tool and agent',
      query: z.strictObject({ type: definitionType.optional(), retired: flag.describe('Include retired ones') }),
      reply: z.array(versionSchema),
    },
    async ({ query }, { store }) => {
      const latest = await readLatest(store.db);
      return (query.retired ? [...latest.values()] : live(latest)).filter(({ type }) => type === (query.type ?? type));
    },
  ),

  listTools: route(
    {
      ...reading,
      path: '/api/tools',
      summary: 'Every tool that an agent can be given, built-ins included, with defaults filled in',
      reply: z.array(z.object({ name: text, version: count, kind: text, description: text, category, tier, scope })),
    },
    async (_, { store }) =>
      [...(await loadCatalog(store)).tools.values()].map(({ prepare, settings, ...tool }) => tool),
  ),

  getDefinitionsSchema: route(
    {
      ...reading,
      path: '/api/definitions/schema',
      summary: 'The JSON Schema of a definition',
      reply: z.record(text, z.unknown()),
    },
    () => definitionsSchema(),
  ),

  exportDefinitions: route(
    {
      ...reading,
      path: '/api/definitions/export',
      summary: 'Every live definition as a YAML file, in the form that apply takes',
      reply: z.object({ sources }),
    },
    async (_, { store }) => ({ sources: await exportDefinitions(store) }),
  ),

  getDefinition: route(
    { ...reading, path: '/api/definitions/{type}/{name}', summary: 'The newest version', params, reply: versionSchema },
    async ({ params }, { store }) => (await versionsOf(store, params))[0],
  ),

  listVersions: route(
    {
      ...reading,
      path: '/api/definitions/{type}/{name}/versions',
      summary: 'Every version, newest first',
      params,
      reply: z.array(versionSchema),
    },
    ({ params }, { store }) => versionsOf(store, params),
  ),

  saveDefinition: route(
    {
      ...reporting,
      path: '/api/definitions',
      summary: 'Save one definition, unless someone else has since',
      body: z.strictObject({ definition: draft, baseVersion }),
    },
    ({ caller, body }, { store }) => saveDefinition(store, caller.org, body.definition, body.baseVersion),
  ),

  diffDefinitions: route(
    {
      ...reporting,
      path: '/api/definitions/diff',
      summary: 'Check definitions, and compare them with what is saved. Nothing is saved',
      body: z.strictObject({ definitions: z.array(draft), prune }),
    },
    ({ caller, body }, { store }) => diffDefinitions(store, caller.org, body.definitions, body),
  ),

  checkDefinitions: route(
    {
      ...reporting,
      path: '/api/definitions/check',
      summary: 'What applying YAML would refuse or change. Nothing is saved',
      body: bundle,
    },
    ({ caller, body }, { store }) => checkDefinitions(store, caller.org, body.sources, body),
  ),

  applyDefinitions: route(
    {
      ...reporting,
      path: '/api/definitions/apply',
      summary: 'Save the definitions in YAML: all, or none',
      body: bundle,
    },
    ({ caller, body }, { store }) => applyDefinitions(store, caller.org, body.sources, body),
  ),

  restoreVersion: route(
    {
      ...reporting,
      path: '/api/definitions/{type}/{name}/restore',
      summary: 'Save an earlier version again as the newest',
      params,
      body: z.strictObject({ version: count.min(1), baseVersion }),
    },
    ({ caller, params, body }, { store }) =>
      restoreVersion(store, caller.org, { ...params, version: body.version }, body.baseVersion),
  ),

  retireDefinition: route(
    {
      ...reporting,
      path: '/api/definitions/{type}/{name}/retire',
      summary: 'Take a definition out of use, and keep its versions',
      params,
      body: z.strictObject({ baseVersion }),
    },
    ({ caller, params, body }, { store }) => retireDefinition(store, caller.org, params, body.baseVersion),
  ),
};

async function versionsOf(store: Store, id: DefinitionId): Promise<[Version, ...Version[]]> {
  const [newest, ...earlier] = await listVersions(store.db, id);
  if (!newest) throw notFound(`saved ${labelOf(id)}`);
  return [newest, ...earlier];
}
