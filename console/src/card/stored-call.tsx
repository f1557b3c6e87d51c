import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { Loaded } from '../ui/states.tsx';
import { CallCard } from './call-card.tsx';

interface StoredCallProps {
  id: string;
  /** Told of a new call that the person made from this one's card. */
  onNew(id: string): void;
  above?(call: Call): ReactNode;
}

/** The card of a call by its id, which notices a decision that is made elsewhere. */
export function StoredCall({ id, onNew, above }: StoredCallProps): ReactNode {
  const query = useQuery({
    queryKey: ['calls', 'one', id],
    queryFn: () => json(api.calls[':id'].$get({ param: { id } })),
    refetchInterval: ({ state }) => (state.data?.status === 'pending' ? 5000 : false),
  });
  return (
    <Loaded query={query}>
      {(call) => (
        <div>
          {above?.(call)}
          <CallCard key={id} call={call} onChange={(changed) => changed.id !== id && onNew(changed.id)} />
        </div>
      )}
    </Loaded>
  );
}
