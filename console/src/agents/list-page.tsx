import { Badge, Button, Modal, Stack, TextInput } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { Bot, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json } from '../api/client.ts';
import { formatFromNow } from '../i18n/format.ts';
import { plural, t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import rows from '../ui/rows.module.css';
import { RowLink } from '../ui/rows.tsx';
import { Empty, Failure, Loaded, Notice } from '../ui/states.tsx';
import { AUDIENCES, audienceOf } from './basics.tsx';
import type { Agent } from './draft.ts';

export function ListPage(): ReactNode {
  const { assign } = useSearch({ from: '/agents' });
  const [creating, setCreating] = useState(false);
  const query = useQuery({
    queryKey: ['saved-agents'],
    queryFn: () => json(api.definitions.$get({ query: { type: 'agent' } })),
  });
  const create = (
    <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
      {t('New agent')}
    </Button>
  );
  return (
    <Page title={t('Agents')} lead={t('An agent has only the tools that you give it.')} actions={create}>
      {assign && <Notice title={t('Choose the agent that gets {{tool}}.', { tool: assign })} />}
      <Loaded query={query}>
        {(versions) =>
          versions.length === 0 ? (
            <Empty icon={Bot} title={t('No agents yet')}>
              {t('A new agent has no tools, and only admins may use it.')}
            </Empty>
          ) : (
            <div className={rows.list}>
              {versions.map(({ name, definition, savedAt }) => {
                const agent = definition as Agent;
                const tools = plural(agent.tools?.length ?? 0, '{{count}} tool', '{{count}} tools');
                return (
                  <RowLink
                    key={name}
                    to="/agents/$name"
                    params={{ name }}
                    search={{ assign }}
                    label={inWords(name)}
                    detail={[tools, agent.model, formatFromNow(savedAt)].filter(Boolean).join(' · ')}
                    end={<Badge color="gray">{AUDIENCES[audienceOf(agent)]}</Badge>}
                  />
                );
              })}
            </div>
          )
        }
      </Loaded>
      <Modal
        opened={creating}
        onClose={() => setCreating(false)}
        title={t('New agent')}
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        <NewAgent assign={assign} />
      </Modal>
    </Page>
  );
}

function NewAgent({ assign }: { assign: string | undefined }): ReactNode {
  const [navigate, client] = [useNavigate(), useQueryClient()];
  const [name, setName] = useState('');
  const create = useMutation({
    mutationFn: () => json(api.definitions.$post({ json: { definition: { agent: name }, baseVersion: 0 } })),
    async onSuccess() {
      await navigate({ to: '/agents/$name', params: { name }, search: { assign } });
      void client.invalidateQueries();
    },
  });
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <TextInput
        data-autofocus
        required
        label={t('Name')}
        description={t('It is part of the MCP address, and cannot change later.')}
        value={name}
        onChange={(event) => setName(event.target.value.replace(/\s/g, '_'))}
      />
      <Failure error={create.error} />
      <Button type="submit" loading={create.isPending}>
        {t('Create')}
      </Button>
    </Stack>
  );
}
