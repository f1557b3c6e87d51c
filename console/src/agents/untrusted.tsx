import { MultiSelect, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Panel } from '../ui/panel.tsx';
import { type Editing, unlessEmpty } from './draft.ts';
import { Amount, Names } from './inputs.tsx';

export function Untrusted({ agent: { untrusted = {}, tools = [] }, change, errorAt }: Editing): ReactNode {
  const set = (keys: typeof untrusted): void => change({ untrusted: { ...untrusted, ...keys } });
  return (
    <Panel
      title={t('Untrusted text')}
      lead={t(
        'Outsiders write the free text of leads, cases and emails. Once the agent has read any, nothing is approved automatically.',
      )}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Names
          label={t('More fields that outsiders write')}
          placeholder="Contact.Description"
          value={untrusted.fields}
          error={errorAt('untrusted.fields')}
          onChange={(fields) => set({ fields })}
        />
        <Names
          label={t('Fields that only your people write')}
          placeholder="Task.Subject"
          value={untrusted.trustedFields}
          error={errorAt('untrusted.trustedFields')}
          onChange={(trustedFields) => set({ trustedFields })}
        />
        <MultiSelect
          label={t("Tools that never return outsiders' text")}
          data={[...new Set([...tools, ...(untrusted.trustedTools ?? [])])]}
          value={untrusted.trustedTools ?? []}
          error={errorAt('untrusted.trustedTools')}
          onChange={(chosen) => set({ trustedTools: unlessEmpty(chosen) })}
        />
        <Amount
          label={t('Hours that this lasts outside chat')}
          placeholder="8"
          value={untrusted.hours}
          error={errorAt('untrusted.hours')}
          onChange={(hours) => set({ hours })}
        />
      </SimpleGrid>
    </Panel>
  );
}
