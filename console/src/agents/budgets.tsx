import { Group, Select, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Panel } from '../ui/panel.tsx';
import type { Editing } from './draft.ts';
import { Amount, Remove } from './inputs.tsx';

export const BUDGETS = [
  ['rowsReadPerDay', t('Rows read')],
  ['recordsWrittenPerDay', t('Records written')],
  ['sendsPerDay', t('Messages sent')],
  ['modelDollarsPerDay', t('Model spend in dollars')],
] as const;
const FIRST_CALL_LIMIT = 100;

export function Budgets({ agent: { budgets, tools = [] }, change, errorAt, review }: Editing): ReactNode {
  const set = (keys: object): void => change({ budgets: { ...budgets, ...keys } });
  const calls = budgets?.callsPerDay ?? {};
  const limit = (tool: string, most: number | undefined): void =>
    set({
      callsPerDay: Object.fromEntries(
        Object.entries({ ...calls, [tool]: most }).filter(([, kept]) => kept !== undefined),
      ),
    });
  return (
    <Panel
      title={t('Daily budgets')}
      lead={t('For each user, counted from midnight UTC. A call that would exceed one is refused.')}
    >
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }}>
        {BUDGETS.map(([key, label]) => (
          <Amount
            key={key}
            label={label}
            allowDecimal={key === 'modelDollarsPerDay'}
            placeholder={String(review?.impact?.worstCase.budgets[key] ?? t('No limit'))}
            value={budgets?.[key]}
            error={errorAt(`budgets.${key}`)}
            onChange={(amount) => set({ [key]: amount })}
          />
        ))}
      </SimpleGrid>
      {Object.entries(calls).map(([tool, most]) => (
        <Group key={tool} align="flex-end" gap="xs">
          <Amount
            label={t('Calls of {{tool}}', { tool })}
            value={most}
            error={errorAt(`budgets.callsPerDay.${tool}`)}
            onChange={(amount = 0) => limit(tool, amount)}
          />
          <Remove name={tool} onClick={() => limit(tool, undefined)} />
        </Group>
      ))}
      <Select
        label={t('Limit the calls of one tool')}
        maw="22rem"
        value={null}
        data={tools.filter((tool) => !Object.hasOwn(calls, tool))}
        onChange={(tool) => tool && limit(tool, FIRST_CALL_LIMIT)}
      />
    </Panel>
  );
}
