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

export function isUndoable({ status, card }: Call): boolean {
  return (status === 'succeeded' || status === 'partial') && !card?.undoes && Boolean(card?.changes.length);
}

/** The user's own open calls, and other people's that the user may approve as the second person. */
export const inboxQuery = queryOptions({
  queryKey: ['calls', 'inbox'],
  async queryFn() {
    const queries = [{ status: 'pending,unknown' }, { toApprove: 'true' }];
    return (
      await Promise.all(queries.map((query) => json(api.calls.$get({ query: { ...query, limit: '100' } }))))
    ).flat();
  },
  refetchInterval: 10_000,
});

export const recentActionsQuery = queryOptions({
  queryKey: ['calls', 'actions'],
  queryFn: () => json(api.calls.$get({ query: { category: 'action', limit: '50' } })),
  select: (calls) => calls.filter(({ card, replacedBy }) => card && !replacedBy),
});
