import { Box, Tabs } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { ListTree } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { api, json, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { useUsers } from '../api/users.ts';
import { StatusBadge } from '../card/status.tsx';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { PAGE_SIZE, PagedTable, pagedBy } from '../ui/data-table.tsx';
import { TextLink } from '../ui/links.tsx';
import { CHANNEL_NAMES, duration } from '../ui/measures.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Literal } from '../ui/record-text.tsx';
import { Empty, Notice } from '../ui/states.tsx';

type Conversation = ReplyOf<'listConversations'>[number];

const TABS = { conversations: t('Conversations'), calls: t('Calls'), actions: t('Actions'), problems: t('Problems') };
const CALL_FILTERS: Record<string, object> = {
  calls: {},
  actions: { category: 'action' },
  problems: { status: 'refused,failed,partial,unknown,stale' },
};
const idOf = ({ id }: { id: string }): string => id;

const NOTHING = (
  <Empty icon={ListTree} title={t('Nothing here yet')}>
    {t('Calls from chat, MCP clients, the API and the command line all appear here.')}
  </Empty>
);

export function ListPage(): ReactNode {
  const { show = '' } = useSearch({ from: '/debugger' });
  const navigate = useNavigate({ from: '/debugger' });
  const { viewAllData } = useMe().user;
  const filter = CALL_FILTERS[show];
  const tab = filter ? show : 'conversations';
  const query = { everyone: String(viewAllData), limit: String(PAGE_SIZE) };
  return (
    <Page
      title={t('Conversation Debugger')}
      lead={t('What the model was sent, what it asked for, and what Reins decided.')}
    >
      {!viewAllData && <Notice>{t("These are your own. Other people's take View All Data.")}</Notice>}
      <Tabs value={tab} onChange={(chosen) => navigate({ search: { show: chosen ?? undefined }, replace: true })}>
        <Tabs.List mb="lg">
          {Object.entries(TABS).map(([value, label]) => (
            <Tabs.Tab key={value} value={value} px={{ base: 10, sm: 16 }}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab} display="grid" style={{ gap: 16 }}>
          {filter ? <Calls query={{ ...query, ...filter }} /> : <Conversations query={query} />}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Conversations({ query }: { query: object }): ReactNode {
  const { nameOf } = useUsers();
  const pages = useInfiniteQuery({
    queryKey: ['debugger', 'conversations', query],
    queryFn: ({ pageParam }) => json(api.conversations.$get({ query: { ...query, before: pageParam } })),
    ...pagedBy<Conversation>(idOf),
  });
  return (
    <PagedTable<Conversation>
      label={t('Conversations')}
      query={pages}
      keyOf={idOf}
      empty={NOTHING}
      columns={[
        {
          heading: t('Conversation'),
          cell: ({ id, title }) => (
            <TextLink inherit fw={500} to="/debugger/$id" params={{ id }}>
              <Literal>{title || id}</Literal>
            </TextLink>
          ),
        },
        { heading: t('Agent'), cell: ({ agent }) => inWords(agent) },
        { heading: t('User'), cell: ({ userId }) => nameOf(userId) },
        { heading: t('When'), cell: ({ updatedAt }) => formatTime(updatedAt) },
      ]}
    />
  );
}

function Calls({ query }: { query: object }): ReactNode {
  const { nameOf } = useUsers();
  const pages = useInfiniteQuery({
    queryKey: ['debugger', 'calls', query],
    queryFn: ({ pageParam }) => json(api.calls.$get({ query: { ...query, before: pageParam } })),
    ...pagedBy<Call>(idOf),
  });
  return (
    <PagedTable<Call>
      label={t('Calls')}
      query={pages}
      keyOf={idOf}
      empty={NOTHING}
      columns={[
        {
          heading: t('Tool'),
          cell: ({ id, tool }) => (
            <TextLink inherit fw={500} to="/debugger/calls/$id" params={{ id }}>
              <Literal>{tool || id}</Literal>
            </TextLink>
          ),
        },
        {
          heading: t('Outcome'),
          cell: ({ status }) => (
            <Box miw="max-content">
              <StatusBadge status={status} />
            </Box>
          ),
        },
        { heading: t('Agent'), cell: ({ agent, channel }) => `${inWords(agent)} · ${CHANNEL_NAMES[channel]}` },
        { heading: t('User'), cell: ({ userId }) => nameOf(userId) },
        { heading: t('When'), cell: ({ createdAt }) => formatTime(createdAt) },
        { heading: t('Time'), numeric: true, cell: ({ ms }) => duration(ms) },
      ]}
    />
  );
}
