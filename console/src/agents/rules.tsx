import {
  Autocomplete,
  Button,
  Group,
  MultiSelect,
  NativeSelect,
  Paper,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { objectsQuery } from '../tools/queries.ts';
import { Panel } from '../ui/panel.tsx';
import { type Agent, type Editing, unlessEmpty } from './draft.ts';
import { Names, Remove } from './inputs.tsx';
import { APPROVALS, OPERATION_NAMES } from './worst-case.tsx';

type Rule = NonNullable<Agent['approvalRules']>[number];

const OPERATIONS = (['create', 'update', 'delete', 'undelete'] as const).map((value) => ({
  value,
  label: OPERATION_NAMES[value],
}));

export function Rules({ agent: { approvalRules: rules = [], tools = [] }, change, errorAt }: Editing): ReactNode {
  const add = (): void => change({ approvalRules: [...rules, { name: t('New rule'), approval: 'second-person' }] });
  return (
    <Panel
      title={t('Approval rules')}
      lead={t('Where no rule matches, the person who asked confirms. Of several, the strictest wins.')}
      end={
        <Button variant="default" leftSection={<Plus size={16} />} onClick={add}>
          {t('Add a rule')}
        </Button>
      }
    >
      {[...rules.entries()].map(([at, rule]) => (
        <RuleForm
          key={at}
          rule={rule}
          tools={tools}
          errorAt={(key) => errorAt(`approvalRules.${at}.${key}`)}
          set={(keys) => change({ approvalRules: rules.with(at, { ...rule, ...keys }) })}
          remove={() => change({ approvalRules: unlessEmpty(rules.toSpliced(at, 1)) })}
        />
      ))}
    </Panel>
  );
}

interface RuleProps extends Pick<Editing, 'errorAt'> {
  rule: Rule;
  tools: string[];
  set(keys: Partial<Rule>): void;
  remove(): void;
}

function RuleForm({ rule, tools, set, remove, errorAt }: RuleProps): ReactNode {
  const { approvers } = rule;
  const { data: objects = [] } = useQuery(objectsQuery);
  return (
    <Paper role="group" aria-label={rule.name} withBorder radius="md" p="md">
      <Stack gap="sm">
        <Group align="flex-start" wrap="nowrap">
          <TextInput
            flex={1}
            label={t('Reason, as cards give it')}
            value={rule.name}
            error={errorAt('name')}
            onChange={(event) => set({ name: event.target.value })}
          />
          <Remove name={rule.name} onClick={remove} />
        </Group>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <Autocomplete
            limit={100}
            label={t('Object')}
            placeholder={t('Any')}
            data={objects.map(({ name }) => name)}
            value={rule.object ?? ''}
            error={errorAt('object')}
            onChange={(name) => set({ object: name.trim() || undefined })}
          />
          <MultiSelect
            label={t('Operations')}
            placeholder={rule.operations ? '' : t('Any')}
            data={OPERATIONS}
            value={rule.operations ?? []}
            onChange={(chosen) => set({ operations: unlessEmpty(chosen) as Rule['operations'] })}
          />
          <MultiSelect
            label={t('Tools')}
            placeholder={rule.tools ? '' : t('Any')}
            data={[...new Set([...tools, ...(rule.tools ?? [])])]}
            value={rule.tools ?? []}
            error={errorAt('tools')}
            onChange={(chosen) => set({ tools: unlessEmpty(chosen) })}
          />
        </SimpleGrid>
        <TextInput
          label={t('Condition')}
          description={t('Blank always holds. For example: {{example}}', {
            example: 'new.Amount != null && new.Amount > 50000',
          })}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={rule.when ?? ''}
          error={errorAt('when')}
          onChange={(event) => set({ when: event.target.value || undefined })}
        />
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <NativeSelect
            label={t('Then')}
            data={Object.entries(APPROVALS).map(([value, label]) => ({ value, label }))}
            value={rule.approval}
            error={errorAt('approval')}
            onChange={(event) => set({ approval: event.target.value as Rule['approval'], approvers: undefined })}
          />
          {rule.approval === 'second-person' && (
            <>
              <Names
                label={t('Public groups')}
                value={approvers?.groups}
                error={errorAt('approvers.groups')}
                onChange={(groups) => set({ approvers: { ...approvers, groups } })}
              />
              <Names
                label={t('Permission sets')}
                value={approvers?.permissionSets}
                error={errorAt('approvers.permissionSets')}
                onChange={(permissionSets) => set({ approvers: { ...approvers, permissionSets } })}
              />
            </>
          )}
        </SimpleGrid>
      </Stack>
    </Paper>
  );
}
