import { Badge, List, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { Figures, Panel } from '../ui/panel.tsx';
import { Loading, Notice } from '../ui/states.tsx';
import { BUDGETS } from './budgets.tsx';
import type { Editing, Review } from './draft.ts';

type Worst = NonNullable<Review['impact']>['worstCase'];
type Grant = Worst['grants'][number];

export const OPERATION_NAMES: Record<Grant['operation'], string> = {
  read: t('Read'),
  refer: t('Refer to'),
  create: t('Create'),
  update: t('Update'),
  delete: t('Delete'),
  undelete: t('Restore'),
  submit: t('Submit for approval'),
};
export const APPROVALS = {
  automatic: t('Approved automatically'),
  requester: t('The requester confirms'),
  'second-person': t('A second person approves'),
  refuse: t('Refused'),
};

const COLUMNS: Column<Grant>[] = [
  { heading: t('Object'), cell: ({ object }) => <b>{object === '*' ? t('Any object') : object}</b> },
  {
    heading: t('Operation'),
    cell: ({ operation }) => (
      <Badge miw="max-content" color={operation === 'read' || operation === 'refer' ? 'gray' : 'brass'}>
        {OPERATION_NAMES[operation]}
      </Badge>
    ),
  },
  {
    heading: t('Fields'),
    cell: ({ fields, masked }) =>
      [
        fields?.join(', ') ?? t('All'),
        masked.length > 0 && `${t('Fields hidden from the model')}: ${masked.join(', ')}`,
      ]
        .filter(Boolean)
        .join('. '),
  },
  { heading: t('Records'), cell: ({ where }) => where.map((each) => `(${each})`).join(' AND ') || t('All') },
  { heading: t('Through'), cell: ({ through }) => through.join(', ') },
];

export function WorstCase({ review }: Editing): ReactNode {
  if (!review) return <Loading />;
  const worst = review.impact?.worstCase;
  if (!worst) return <Notice tone="warning" title={t('Fix this before saving')} />;
  const { grants, budgets, approvalRules } = worst;
  const rules = approvalRules.map(({ name, approval, approvers }) => {
    const who = [...(approvers?.groups ?? []), ...(approvers?.permissionSets ?? [])];
    return `${name}: ${APPROVALS[approval]}${who.length > 0 ? ` (${who.join(', ')})` : ''}`;
  });
  return (
    <>
      <Text size="sm" c="dimmed">
        {t('The most that this agent can do for a user with your permissions. Amounts are for each user and day.')}
      </Text>
      <Figures
        figures={BUDGETS.map(([key, label]) => [
          label,
          budgets[key] === undefined ? t('No limit') : formatNumber(budgets[key]),
        ])}
      />
      {grants.length > 0 && (
        <DataTable label={t('Access')} columns={COLUMNS} rows={grants} keyOf={(grant) => JSON.stringify(grant)} />
      )}
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Facts title={t('Who approves')} lines={[...rules, t('Where no rule matches, the requester confirms.')]} />
        <Facts
          title={t('What it can send')}
          lines={worst.sends.map(({ tool, effects }) =>
            effects.includes('charge') ? t('{{tool}} may also charge money.', { tool }) : tool,
          )}
        />
        <Facts title={t('What Reins cannot narrow')} lines={unnarrowed(worst)} />
        <Facts
          title={t('Imports, which answer to no budget')}
          lines={worst.imports.map((each) => t('{{tool}}: {{maxRows}} rows at a time', each))}
        />
      </SimpleGrid>
    </>
  );
}

function unnarrowed({ opaque, unknown }: Worst): string[] {
  const modes = { yes: t('runs in system mode'), unknown: t('may run in system mode'), no: t('runs as the user') };
  return [
    ...opaque.map(({ tool, systemMode }) => (systemMode ? `${tool}: ${modes[systemMode]}` : tool)),
    ...unknown.map(({ tool, reason }) => `${tool}: ${reason.message}`),
  ];
}

function Facts({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <Panel title={title}>
      {lines.length === 0 ? (
        <Text size="sm" c="dimmed">
          {t('Nothing')}
        </Text>
      ) : (
        <List size="sm" spacing={4}>
          {[...new Set(lines)].map((line) => (
            <List.Item key={line}>{line}</List.Item>
          ))}
        </List>
      )}
    </Panel>
  );
}
