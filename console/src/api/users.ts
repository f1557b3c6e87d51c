import { useQuery } from '@tanstack/react-query';
import { api, json } from './client.ts';

/** For admins: everyone who has signed in, as the choices of a list, and the name behind an id. */
export function useUsers(): { choices: { value: string; label: string }[]; nameOf(id: string): string } {
  const { data = [] } = useQuery({ queryKey: ['users'], queryFn: () => json(api.users.$get()), staleTime: 60_000 });
  return {
    choices: data.map(({ id, name, username }) => ({ value: id, label: `${name} (${username})` })),
    nameOf: (id) => data.find((user) => user.id === id)?.name ?? id,
  };
}
