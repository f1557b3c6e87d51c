import { SimpleGrid, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link, Navigate, useSearch } from '@tanstack/react-router';
import { ArrowRight, MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { myAgentsQuery } from '../api/agents.ts';
import { useMe } from '../api/session.ts';
import { plural, t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import classes from './agents-page.module.css';
import { History } from './history.tsx';

export function AgentsPage(): ReactNode {
  const { user } = useMe();
  const { record } = useSearch({ from: '/chat' });
  const query = useQuery(myAgentsQuery);
  if (user.admin && query.data?.length === 0 && !query.isFetching) return <Navigate to="/setup" replace />;
  return (
    <Page
      title={t('Hello, {{name}}', { name: user.name })}
      lead={t('Choose an agent to work with. Each has only the tools it was given.')}
      width="narrow"
    >
      <Loaded query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty icon={MessagesSquare} title={t('You have no agent yet')}>
              {t('An admin creates agents, and chooses who may use each.')}
            </Empty>
          ) : (
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              {agents.map(({ name, tools }) => (
                <Link
                  key={name}
                  to="/chat/$agent"
                  params={{ agent: name }}
                  search={{ record }}
                  className={classes.agent}
                >
                  <Title order={2}>{inWords(name)}</Title>
                  <Text size="sm" c="dimmed" lineClamp={2}>
                    {tools.map(inWords).join(' · ')}
                  </Text>
                  <span className={classes.foot}>
                    {plural(tools.length, '{{count}} tool', '{{count}} tools')}
                    <ArrowRight size={16} />
                  </span>
                </Link>
              ))}
            </SimpleGrid>
          )
        }
      </Loaded>
      <History />
    </Page>
  );
}
