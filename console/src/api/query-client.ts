import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './client.ts';
import { sessionQuery } from './session.ts';

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The server may be on this machine, and a decision must never wait in a queue for the network to return.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && hasStatus(error, 0) },
    mutations: { networkMode: 'always' },
  },
});

function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

function noticeSignOut(error: unknown): void {
  if (!hasStatus(error, 401)) return;
  queryClient.setQueryData(sessionQuery.queryKey, (session) => session && { ...session, signedIn: false });
}
