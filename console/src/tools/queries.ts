import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { api, json, type ReplyOf } from '../api/client.ts';
import { queryClient } from '../api/query-client.ts';

export type Version = ReplyOf<'getDefinition'>;
export type OrgObject = ReplyOf<'describeObject'>;

const ORG_STALE_MS = 60_000;
const DEPLOY_POLL_MS = 800;

export const toolsQuery = queryOptions({ queryKey: ['builder', 'tools'], queryFn: () => json(api.tools.$get()) });

/** The newest version of each tool and agent, retired ones included. */
export const savedQuery = queryOptions({
  queryKey: ['builder', 'saved'],
  queryFn: () => json(api.definitions.$get({ query: { retired: 'true' } })),
});

export const deploysQuery = queryOptions({
  queryKey: ['builder', 'deploys'],
  queryFn: () => json(api.deploys.$get({ query: {} })),
  refetchInterval: ({ state }) => (state.data?.some((each) => each.state === 'deploying') ? DEPLOY_POLL_MS : false),
});

export const kindsQuery = queryOptions({
  queryKey: ['kinds'],
  queryFn: () => json(api.builder.kinds.$get()),
  staleTime: Number.POSITIVE_INFINITY,
});

export const objectsQuery = queryOptions({
  queryKey: ['org', 'objects'],
  queryFn: () => json(api.org.objects.$get()),
  staleTime: ORG_STALE_MS,
});

export function objectQuery(object = ''): UseQueryOptions<OrgObject> {
  return {
    queryKey: ['org', 'object', object.toLowerCase()],
    queryFn: () => json(api.org.objects[':object'].$get({ param: { object } })),
    staleTime: ORG_STALE_MS,
    enabled: object !== '',
  };
}

/** The live agents that have a tool. */
export function agentsWith(saved: Version[], tool: string): string[] {
  return saved.flatMap(({ name, retired, definition }) =>
    !retired && 'agent' in definition && definition.tools?.includes(tool) ? name : [],
  );
}

/** After any definition has changed. Other pages hold them too. */
export function refreshDefinitions(): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => queryKey[0] !== 'org' && queryKey[0] !== 'review',
  });
}
