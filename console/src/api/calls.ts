import { queryOptions } from '@tanstack/react-query';
import { api, json, type ReplyOf } from './client.ts';

export type Call = ReplyOf<'getCall'>;
export type Card = NonNullable<Call['card']>;

export function isUnderWay({ status }: Call): boolean {
  return status === 'approved' || status === 'sending';
}

export function isWaiting(call: Call): boolean {
  return call.status === 'pending' || isUnderWay(call);
}

/** The calls that need something of the user: a decision, or a look at what happened. */
export const inboxQuery = queryOptions({
  queryKey: ['calls', 'inbox'],
  queryFn: () => json(api.calls.$get({ query: { status: 'pending,unknown', limit: '100' } })),
  refetchInterval: 10_000,
});

export const recentActionsQuery = queryOptions({
  queryKey: ['calls', 'actions'],
  queryFn: () => json(api.calls.$get({ query: { category: 'action', limit: '50' } })),
  select: (calls) => calls.filter(({ card, replacedBy }) => card && !replacedBy),
});
