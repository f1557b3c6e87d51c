import '@mantine/charts/styles.css';
import { BarChart, type BarChartProps } from '@mantine/charts';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ReplyOf } from '../api/client.ts';
import { formatNumber } from '../i18n/format.ts';
import { locale, t } from '../i18n/i18n.ts';
import { dollars } from '../ui/measures.ts';
import { Panel } from '../ui/panel.tsx';

const dayName = new Intl.DateTimeFormat(locale, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const brief = (value: number): string => formatNumber(value, { notation: 'compact', maximumFractionDigits: 1 });

export function Charts({ days, total, orgApi }: ReplyOf<'getInsights'>): ReactNode {
  const data = days.map((each) => ({
    ...each,
    day: dayName.format(new Date(each.day)),
    stopped: each.refused + each.denied,
    others: each.calls - each.failed - each.refused - each.denied,
  }));
  const chart = (title: string, series: BarChartProps['series'], { lead = '', format = brief } = {}): ReactNode => (
    <Panel title={title} lead={lead}>
      <BarChart
        h={series.length > 1 ? 228 : 200}
        type="stacked"
        data={data}
        dataKey="day"
        series={series}
        valueFormatter={format}
        withLegend={series.length > 1}
        legendProps={{ verticalAlign: 'bottom' }}
        gridColor="var(--line)"
        strokeDasharray="0"
        tickLine="none"
        maxBarWidth={28}
        xAxisProps={{ minTickGap: 28 }}
        yAxisProps={{ width: format === dollars ? 68 : 48, allowDecimals: format === dollars }}
        barChartProps={{ title }}
      />
    </Panel>
  );
  const quota = orgApi && t('The whole org has used {{used}} of its {{limit}} in the last 24 hours.', { ...orgApi });
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="lg">
      {chart(t('Calls'), [
        { name: 'others', label: t('Other calls'), color: 'pine.5' },
        { name: 'stopped', label: t('Refused or denied'), color: 'brass.4' },
        { name: 'failed', label: t('Failed'), color: 'red.5' },
      ])}
      {chart(t('Org requests'), [{ name: 'orgRequests', label: t('Org requests'), color: 'blue.5' }], { lead: quota })}
      {total.tokens > 0 && chart(t('Tokens'), [{ name: 'tokens', label: t('Tokens'), color: 'pine.5' }])}
      {total.cost !== undefined &&
        chart(t('Cost'), [{ name: 'cost', label: t('Cost'), color: 'brass.5' }], { format: dollars })}
    </SimpleGrid>
  );
}
