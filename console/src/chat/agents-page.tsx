import { Card } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';

export function AgentsPage(): ReactNode {
  const agents = useQuery({ queryKey: ['my-agents'], queryFn: () => json(api.agents.$get()) });
  return (
    <Page title={t('Chat')}>
      <Loaded query={agents}>{(list) => list.map(({ name }) => <Card key={name}>{name}</Card>)}</Loaded>
    </Page>
  );
}
