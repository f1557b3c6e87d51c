import { ActionIcon, Badge, Box, Group, Select, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ArrowUp, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { Panel } from '../ui/panel.tsx';
import { Failure } from '../ui/states.tsx';
import { type Editing, type Review, toolsQuery } from './draft.ts';
import { Remove } from './inputs.tsx';

export function ToolsPanel({ agent: { tools = [] }, change, review }: Editing): ReactNode {
  const { data: known = [], error } = useQuery(toolsQuery);
  const impact = review?.impact;
  const unassigned = (builtIn: boolean): string[] =>
    known
      .filter(({ name, kind }) => !tools.includes(name) && (kind === 'built-in') === builtIn)
      .map(({ name }) => name);
  const ownTools = impact?.tools.filter(({ name }) => !tools.includes(name)) ?? [];
  const total = (
    <Box ta="right" role="status">
      <Text fz={26} fw={600} lh={1.1}>
        {impact ? `${impact.estimated && impact.tokens > 0 ? '≈ ' : ''}${formatNumber(impact.tokens)}` : '–'}
      </Text>
      <Text size="xs" c="dimmed">
        {t('tokens in each request')}
      </Text>
    </Box>
  );
  return (
    <Panel
      title={t('Tools')}
      lead={t('When not all fit, core tools are offered first, then the others in this order.')}
      end={total}
    >
      <Select
        searchable
        aria-label={t('Add a tool')}
        placeholder={t('Add a tool')}
        leftSection={<Plus size={16} />}
        value={null}
        data={[
          { group: t('Your tools'), items: unassigned(false) },
          { group: t('Built-in tools'), items: unassigned(true) },
        ]}
        onChange={(name) => name && change({ tools: [...tools, name] })}
      />
      <Failure error={error} />
      <Box component="ul" m={0} p={0}>
        {tools.map((name, at) => {
          const tool = known.find((each) => each.name === name);
          const withheld = impact?.withheld.find((each) => each.tool === name)?.reason.message;
          return (
            <Group component="li" key={name} gap="xs" py="xs" style={{ borderTop: '1px solid var(--line)' }}>
              <Box flex="1 1 16rem" miw={0}>
                <Group gap="xs">
                  <Text size="sm" fw={600} style={{ overflowWrap: 'anywhere' }}>
                    {name}
                  </Text>
                  {tool?.category === 'action' && <Badge color="brass">{t('Action')}</Badge>}
                  {tool?.tier === 'core' && <Badge color="blue">{t('Core')}</Badge>}
                </Group>
                <Text size="xs" c={withheld ? 'var(--danger)' : 'dimmed'} lineClamp={2}>
                  {withheld ?? tool?.description}
                </Text>
              </Box>
              <Text size="sm" c="dimmed" ml="auto">
                {costOf(name, review)}
              </Text>
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={t('Move {{name}} up', { name })}
                style={{ visibility: at === 0 ? 'hidden' : undefined }}
                onClick={() => change({ tools: tools.toSpliced(at, 1).toSpliced(at - 1, 0, name) })}
              >
                <ArrowUp size={16} />
              </ActionIcon>
              <Remove name={name} onClick={() => change({ tools: tools.toSpliced(at, 1) })} />
            </Group>
          );
        })}
      </Box>
      {tools.length === 0 && (
        <Text size="sm" c="dimmed">
          {t('It has no tools yet, so it can only talk.')}
        </Text>
      )}
      {ownTools.length > 0 && (
        <Text size="xs" c="dimmed">
          {t('The total includes what Reins adds: {{tools}}.', { tools: ownTools.map(({ name }) => name).join(', ') })}
        </Text>
      )}
    </Panel>
  );
}

function costOf(name: string, review: Review | undefined): string {
  const tool = review?.impact?.tools.find((each) => each.name === name);
  if (!tool) return '–';
  return tool.offered ? t('{{count}} tokens', { count: tool.tokens }) : t('Found on demand');
}
