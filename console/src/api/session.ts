import { queryOptions, useSuspenseQuery } from '@tanstack/react-query';
import { api, json, type ReplyOf } from './client.ts';

export const sessionQuery = queryOptions({
  queryKey: ['session'],
  queryFn: () => json(api.session.$get()),
  staleTime: Number.POSITIVE_INFINITY,
});

const meQuery = queryOptions({ queryKey: ['me'], queryFn: () => json(api.me.$get()), staleTime: 60_000 });

/** The signed-in user, their org and the default model. It is loaded before any page is drawn. */
export function useMe(): ReplyOf<'getMe'> {
  return useSuspenseQuery(meQuery).data;
}
