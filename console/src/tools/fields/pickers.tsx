import { Autocomplete, Checkbox, Group, Select } from '@mantine/core';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json, problemOf, type ReplyOf } from '../../api/client.ts';
import { t } from '../../i18n/i18n.ts';
import type { FormProps, ToolForm } from '../form.ts';
import { optionsOf } from '../kinds.ts';
import { objectsQuery } from '../queries.ts';

export type ActionKind = 'apex-class' | 'flow' | 'prompt-template';

const MOST_LISTED = 100;
const EFFECTS = {
  write: t('Changes records'),
  delete: t('Deletes'),
  send: t('Sends a message'),
  charge: t('Charges money'),
};

interface PickerProps {
  label: string;
  description?: string;
  value: string | undefined;
  onChange(value: string | undefined): void;
}

export function labelled({ name, label }: { name: string; label: string }): { value: string; label: string } {
  return { value: name, label: label === name ? name : `${label} (${name})` };
}

export function ObjectPicker({
  value,
  onChange,
  clearable = false,
  ...texts
}: PickerProps & { clearable?: boolean }): ReactNode {
  const { data = [], error } = useQuery(objectsQuery);
  const chosen = data.find(({ name }) => name.toLowerCase() === value?.toLowerCase());
  return (
    <Select
      {...texts}
      searchable
      limit={MOST_LISTED}
      allowDeselect={clearable}
      nothingFoundMessage={t('Nothing matches')}
      data={data.filter((object) => object.writable || object === chosen).map(labelled)}
      error={error && problemOf(error).message}
      value={chosen?.name ?? null}
      onChange={(name) => onChange(name ?? undefined)}
    />
  );
}

export function useActions(kind: ActionKind): UseQueryResult<ReplyOf<'listActions'>> {
  return useQuery({
    queryKey: ['org', 'actions', kind],
    queryFn: () => json(api.org.actions[':kind'].$get({ param: { kind } })),
  });
}

/** Offers what the org has, and takes the name of what it does not have yet. */
export function ActionPicker({ kind, value = '', onChange, ...texts }: PickerProps & { kind: ActionKind }): ReactNode {
  const { data = [], error } = useActions(kind);
  return (
    <Autocomplete
      {...texts}
      limit={MOST_LISTED}
      spellCheck={false}
      data={data.map(({ name }) => name)}
      error={error && problemOf(error).message}
      value={value}
      onChange={(name) => onChange(name.trim() || undefined)}
    />
  );
}

/** `unless` is what the kind assumes while none are declared. */
export function EffectsPicker({ form, change, unless }: FormProps & { unless: 'all' | 'none' }): ReactNode {
  return (
    <Checkbox.Group
      label={t('What it can do')}
      description={t('Shown on the card, and counted by approval rules and budgets.')}
      value={form.effects ?? (unless === 'all' ? Object.keys(EFFECTS) : [])}
      onChange={(effects) => change({ effects: effects as ToolForm['effects'] })}
    >
      <Group mt={8}>
        {optionsOf(EFFECTS).map((option) => (
          <Checkbox key={option.value} {...option} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}
