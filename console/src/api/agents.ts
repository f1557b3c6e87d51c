import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { api, json, type ReplyOf } from './client.ts';

export type OfferedTool = ReplyOf<'getOffer'>['tools'][number];

/** The agents that the user may use. */
export const myAgentsQuery = queryOptions({ queryKey: ['my-agents'], queryFn: () => json(api.agents.$get()) });

/** The agent's own tools that a form may call. */
export function callableToolsQuery(agent: string, recordId?: string): UseQueryOptions<OfferedTool[]> {
  return {
    queryKey: ['callable-tools', agent, recordId],
    async queryFn() {
      const offer = await json(api.agents[':agent'].offer.$get({ param: { agent }, query: { recordId } }));
      return [...offer.tools, ...offer.findable].filter(({ kind }) => kind !== 'system');
    },
  };
}
