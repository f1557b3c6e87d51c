import { SegmentedControl, Text, Title } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { TextLink } from '../ui/links.tsx';
import { dollars } from '../ui/measures.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Figures } from '../ui/panel.tsx';
import { Empty, Loaded, Loading, Notice } from '../ui/states.tsx';
import { Savings } from './savings.tsx';

type Insights = ReplyOf<'getInsights'>;
type Usage = Insights['total'];

/** What the server counts a call under when it named a tool or an agent that it could not have. */
const NO_SUCH = '(unknown)';
const REFUSALS = { type: 'call.refused' };

const Charts = lazy(async () => ({ default: (await import('./charts.tsx')).Charts }));

const share = (part: number, { calls }: Usage): string =>
  calls > 0 ? formatNumber(part / calls, { style: 'percent', maximumFractionDigits: 1 }) : '–';

function columnsWith(tokens: string): Column<Usage>[] {
  const cells: [string, (usage: Usage) => string][] = [
    [t('Calls'), (usage) => formatNumber(usage.calls)],
    [t('Failed'), (usage) => share(usage.failed, usage)],
    [t('Refused or denied'), (usage) => share(usage.refused + usage.denied, usage)],
    [t('Org requests'), (usage) => formatNumber(usage.orgRequests)],
    [tokens, (usage) => formatNumber(usage.tokens)],
    [t('Cost'), (usage) => dollars(usage.cost)],
  ];
  return cells.map(([heading, cell]) => ({ heading, cell, numeric: true }));
}

export function InsightsPage(): ReactNode {
  const [days, setDays] = useState('30');
  const query = useQuery({
    queryKey: ['insights', days],
    queryFn: () => json(api.insights.$get({ query: { days } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Boolean(state.data?.behind) && 3000,
  });
  const periods = [7, 30, 90].map((count) => ({ value: String(count), label: t('{{count}} days', { count }) }));
  return (
    <Page
      title={t('Insights')}
      lead={t('What your agents use and cost, and where they could cost less.')}
      actions={<SegmentedControl aria-label={t('Period')} data={periods} value={days} onChange={setDays} />}
    >
      <Loaded query={query}>{(insights) => <Report {...insights} />}</Loaded>
    </Page>
  );
}

function Report(insights: Insights): ReactNode {
  const { total, agents, tools, behind, unpriced } = insights;
  const catchingUp = behind > 0 && <Notice>{t('Still counting the newest calls.')}</Notice>;
  if (agents.length === 0) {
    return (
      catchingUp || (
        <Empty icon={ChartColumn} title={t('No use in this period')}>
          {t('Figures appear as soon as someone uses an agent.')}
        </Empty>
      )
    );
  }
  const columns = columnsWith(t('Tokens'));
  return (
    <>
      {catchingUp}
      <Figures figures={columns.map(({ heading, cell }) => [heading, String(cell(total))])} />
      {unpriced > 0 && (
        <Notice>
          {t('Costs leave out the requests to a model with no known price: {{count}}.', { count: unpriced })}
        </Notice>
      )}
      <Suspense fallback={<Loading />}>
        <Charts {...insights} />
      </Suspense>
      {behind === 0 && <Savings />}
      <Title order={2} mb={-8}>
        {t('By agent')}
      </Title>
      <DataTable<Insights['agents'][number]>
        label={t('By agent')}
        rows={agents}
        keyOf={({ agent }) => agent}
        columns={[
          {
            heading: t('Agent'),
            cell: ({ agent }) =>
              agent === NO_SUCH ? (
                agent
              ) : (
                <TextLink inherit fw={500} to="/agents/$name" params={{ name: agent }}>
                  {inWords(agent)}
                </TextLink>
              ),
          },
          ...columns,
        ]}
      />
      <Title order={2} mb={-8}>
        {t('By tool')}
      </Title>
      <DataTable<Insights['tools'][number]>
        label={t('By tool')}
        rows={tools}
        keyOf={({ agent, tool }) => `${agent} ${tool}`}
        columns={[
          {
            heading: t('Tool'),
            cell: ({ agent, tool }) => (
              <>
                <TextLink inherit fw={500} to="/audit" search={tool === NO_SUCH ? REFUSALS : { agent, tool }}>
                  {tool}
                </TextLink>
                <Text size="xs" c="dimmed">
                  {inWords(agent)}
                </Text>
              </>
            ),
          },
          ...columnsWith(t('Tokens returned (about)')),
        ]}
      />
    </>
  );
}
