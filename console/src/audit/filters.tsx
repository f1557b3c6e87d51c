import { Autocomplete, Button, Group, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { myAgentsQuery } from '../api/agents.ts';
import { useUsers } from '../api/users.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink } from '../ui/links.tsx';
import type { AuditSearch } from './search.ts';

const COMMON_TYPES = ['succeeded', 'refused', 'failed', 'pending', 'approved', 'denied', 'unknown']
  .map((status) => `call.${status}`)
  .concat('budget.exceeded', 'stop.set', 'stop.lifted', 'key.created', 'session.opened');

export function Filters({ search }: { search: AuditSearch }): ReactNode {
  const navigate = useNavigate();
  const [form, setForm] = useState(search);
  const { data: agents = [] } = useQuery(myAgentsQuery);
  const set = (key: keyof AuditSearch, value: string | null): void =>
    setForm({ ...form, [key]: value?.trim() || undefined });
  const text = (key: keyof AuditSearch, label: string, type = 'text'): ReactNode => (
    <TextInput type={type} label={label} value={form[key] ?? ''} onChange={(event) => set(key, event.target.value)} />
  );
  const suggested = (key: keyof AuditSearch, label: string, names: string[]): ReactNode => (
    <Autocomplete
      label={label}
      data={[...new Set(names)]}
      value={form[key] ?? ''}
      onChange={(value) => set(key, value)}
    />
  );
  return (
    <Stack
      component="form"
      gap="sm"
      onSubmit={(event) => {
        event.preventDefault();
        void navigate({ to: '/audit', search: form });
      }}
    >
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm">
        {text('recordId', t('Record id'))}
        <Select
          searchable
          label={t('User')}
          data={useUsers().choices}
          value={form.userId ?? null}
          onChange={(id) => set('userId', id)}
        />
        {suggested(
          'agent',
          t('Agent'),
          agents.map(({ name }) => name),
        )}
        {suggested(
          'tool',
          t('Tool'),
          agents.flatMap(({ tools }) => tools),
        )}
        {suggested('type', t('Event'), COMMON_TYPES)}
        {text('callId', t('Call'))}
        {text('from', t('From'), 'datetime-local')}
        {text('to', t('Until (blank is now)'), 'datetime-local')}
      </SimpleGrid>
      <Group gap="xs">
        <Button type="submit" leftSection={<Search size={16} />}>
          {t('Search')}
        </Button>
        {Object.keys(search).length > 0 && (
          <ButtonLink variant="default" to="/audit">
            {t('Clear the filters')}
          </ButtonLink>
        )}
      </Group>
    </Stack>
  );
}
