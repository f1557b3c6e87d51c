import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, queryOptions, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';

type Version = ReplyOf<'getDefinition'>;
export type Agent = Extract<Version['definition'], { agent: string }>;
export type Review = ReplyOf<'reviewDraftAgent'>;

/** What each part of the editor gets. */
export interface Editing {
  agent: Agent;
  /** A key that is set to `undefined` goes back to its default. */
  change(keys: { [Key in keyof Agent]?: Agent[Key] | undefined }): void;
  review: Review | undefined;
  /** What is wrong at a key, such as `approvalRules.0.when`, or below it. */
  errorAt(key: string): string | undefined;
}

export interface Draft extends Editing {
  base: Version;
  changed: boolean;
  /** Whether `review` is of the draft as it stands. */
  reviewed: boolean;
  reviewError: unknown;
  saving: { isPending: boolean; isSuccess: boolean; error: unknown; mutate(): void };
  /** Goes on from another version, with the keys that were changed here or without them. */
  startFrom(version: Version, keepChanges: boolean): void;
}

export const toolsQuery = queryOptions({ queryKey: ['assignable-tools'], queryFn: () => json(api.tools.$get()) });

export function fetchAgent(name: string): Promise<Version> {
  return json(api.definitions[':type'][':name'].$get({ param: { type: 'agent', name } }));
}

/** The keys whose values differ, with those of `after`. */
export function differences(before: object, after: object): Record<string, unknown> {
  const textAt = (source: object, key: string): string => JSON.stringify(Reflect.get(source, key));
  const keys = Object.keys({ ...before, ...after }).filter((key) => textAt(before, key) !== textAt(after, key));
  return Object.fromEntries(keys.map((key) => [key, Reflect.get(after, key)]));
}

export function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

export function useDraft(first: Version, assign: string | undefined): Draft {
  const client = useQueryClient();
  const [base, setBase] = useState(first);
  const [agent, setAgent] = useState(() => {
    const saved = first.definition as Agent;
    return assign ? { ...saved, tools: [...new Set([...(saved.tools ?? []), assign])] } : saved;
  });
  const [settled] = useDebouncedValue(agent, 200);
  const review = useQuery({
    queryKey: ['agent-review', base.version, settled],
    queryFn: ({ signal }) =>
      json(api.impact.agent.$post({ json: { definition: { ...settled } } }, { init: { signal } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const saving = useMutation({
    async mutationFn() {
      const { changes } = await json(
        api.definitions.$post({ json: { definition: { ...agent }, baseVersion: base.version } }),
      );
      return { ...base, retired: false, version: changes[0]?.version ?? base.version, definition: agent };
    },
    onSuccess(saved) {
      setBase(saved);
      void client.invalidateQueries();
    },
  });
  const changes = differences(base.definition, agent);
  return {
    agent,
    base,
    saving,
    changed: Object.keys(changes).length > 0,
    review: review.data,
    reviewError: review.error,
    reviewed: settled === agent && !review.isPending && !review.isPlaceholderData,
    change: (keys) => setAgent((earlier) => ({ ...earlier, ...keys }) as Agent),
    errorAt: (key) => review.data?.errors.find((error) => `${error.key}.`.startsWith(`${key}.`))?.message,
    startFrom(version, keepChanges) {
      saving.reset();
      setBase(version);
      setAgent({ ...version.definition, ...(keepChanges && changes) } as Agent);
    },
  };
}
