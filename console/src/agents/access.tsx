import {
  Checkbox,
  Group,
  MultiSelect,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  Switch,
  TextInput,
  Title,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { objectQuery, objectsQuery } from '../tools/queries.ts';
import { Panel } from '../ui/panel.tsx';
import { type Agent, type Editing, unlessEmpty } from './draft.ts';
import { Names, Remove } from './inputs.tsx';
import { OPERATION_NAMES } from './worst-case.tsx';

type ObjectAccess = NonNullable<Agent['access']>[string];

export function AccessEditor({ agent, change, errorAt }: Editing): ReactNode {
  const { access } = agent;
  const { data: objects = [] } = useQuery(objectsQuery);
  const put = (name: string, rule?: ObjectAccess): void => {
    const entries = Object.entries({ ...access, [name]: rule }).filter(([, kept]) => kept);
    change({ access: Object.fromEntries(entries) as Agent['access'] });
  };
  return (
    <Panel title={t('Access')} lead={t('An agent can never do more than its user. Here you can give it less.')}>
      <Switch
        label={t('Close every object that is not listed here')}
        checked={Boolean(access)}
        onChange={(event) =>
          change(event.target.checked ? { access: {} } : { access: undefined, beyondAccess: undefined })
        }
      />
      {Object.entries(access ?? {}).map(([name, rule]) => (
        <ObjectRule
          key={name}
          name={name}
          rule={rule}
          onChange={(changed) => put(name, changed)}
          errorAt={(key) => errorAt(`access.${name}.${key}`)}
        />
      ))}
      {access && (
        <>
          <Select
            searchable
            limit={100}
            label={t('Open an object')}
            maw="22rem"
            value={null}
            data={objects.map(({ name }) => name).filter((name) => !Object.hasOwn(access, name))}
            onChange={(name) => name && put(name, { operations: ['read'] })}
          />
          <MultiSelect
            label={t('Tools allowed beyond these limits')}
            description={t('Reports, Apex and Flows cannot be narrowed, so they are withheld unless listed.')}
            data={[...new Set([...(agent.tools ?? []), ...(agent.beyondAccess ?? [])])]}
            value={agent.beyondAccess ?? []}
            error={errorAt('beyondAccess')}
            onChange={(tools) => change({ beyondAccess: unlessEmpty(tools) })}
          />
        </>
      )}
    </Panel>
  );
}

interface RuleProps extends Pick<Editing, 'errorAt'> {
  name: string;
  rule: ObjectAccess;
  /** With no rule, the object is closed. */
  onChange(rule?: ObjectAccess): void;
}

function ObjectRule({ name, rule, onChange, errorAt }: RuleProps): ReactNode {
  const known = useQuery(objectQuery(name)).data?.fields.map((field) => field.name) ?? [];
  const set = (keys: object): void => onChange({ ...rule, ...keys });
  return (
    <Paper role="group" aria-label={name} withBorder radius="md" p="md">
      <Stack gap="sm">
        <Group justify="space-between">
          <Title order={3}>{name}</Title>
          <Remove name={name} onClick={() => onChange()} />
        </Group>
        <Checkbox.Group
          aria-label={t('Operations')}
          value={rule.operations}
          error={errorAt('operations')}
          onChange={(operations) => set({ operations })}
        >
          <Group>
            {(['read', 'create', 'update', 'delete'] as const).map((operation) => (
              <Checkbox key={operation} value={operation} label={OPERATION_NAMES[operation]} />
            ))}
          </Group>
        </Checkbox.Group>
        <Switch
          label={t('Only chosen fields')}
          checked={Boolean(rule.fields)}
          onChange={(event) => set({ fields: event.target.checked ? [] : undefined })}
        />
        {rule.fields && (
          <Names
            label={t('Fields')}
            data={known}
            value={rule.fields}
            error={errorAt('fields')}
            onChange={(fields = []) => set({ fields })}
          />
        )}
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Names
            label={t('Fields hidden from the model')}
            data={known}
            value={rule.masked}
            error={errorAt('masked')}
            onChange={(masked) => set({ masked })}
          />
          <TextInput
            label={t('Only records where')}
            placeholder="OwnerId = :user.id"
            value={rule.where ?? ''}
            error={errorAt('where')}
            onChange={(event) => set({ where: event.target.value || undefined })}
          />
        </SimpleGrid>
      </Stack>
    </Paper>
  );
}
