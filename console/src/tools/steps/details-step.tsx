import {
  Button,
  Checkbox,
  Divider,
  Group,
  Input,
  MultiSelect,
  SegmentedControl,
  SimpleGrid,
  Textarea,
  TextInput,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Sparkles } from 'lucide-react';
import { type ComponentType, memo, type ReactNode } from 'react';
import { t } from '../../i18n/i18n.ts';
import type { FieldsProps } from '../fields/fields.ts';
import { InvocableFields } from '../fields/invocable-fields.tsx';
import { MappingFields } from '../fields/mapping-fields.tsx';
import { McpFields } from '../fields/mcp-fields.tsx';
import { RecordActionFields } from '../fields/record-action-fields.tsx';
import { SoqlFields } from '../fields/soql-fields.tsx';
import { type FormProps, merged, type ToolForm, unlessEmpty } from '../form.ts';
import { CHANNELS, optionsOf, TIERS } from '../kinds.ts';
import { objectsQuery, savedQuery, toolsQuery } from '../queries.ts';
import { canGenerate } from './generator-step.tsx';
import { goToStep, Part, Step } from './step.tsx';
import { TryIt } from './try-it.tsx';

const FIELDS: Record<string, ComponentType<FieldsProps>> = {
  'soql-template': SoqlFields,
  'apex-class': InvocableFields,
  flow: InvocableFields,
  'prompt-template': InvocableFields,
  'file-mapping': MappingFields,
  'record-action': RecordActionFields,
  mcp: McpFields,
};

const TIER_MEANINGS = {
  core: t('Always offered to the model.'),
  standard: t('Offered while the agent has room for it.'),
  'on-demand': t('Costs no tokens until the model searches for it.'),
};

export function DetailsStep({ category, ...props }: FieldsProps & { category: 'read' | 'action' }): ReactNode {
  const { form, change, review, name } = props;
  const Fields = FIELDS[form.kind];
  const shortcut = canGenerate(form.kind) && (
    <Button variant="light" size="xs" leftSection={<Sparkles size={14} />} onClick={() => goToStep('generator')}>
      {t('Fill in with the generator')}
    </Button>
  );
  return (
    <Step id="details" end={shortcut}>
      {Fields && (
        <>
          <Wording form={form} change={change} isSaved={name !== undefined} />
          <Divider />
          <Fields {...props} />
          <Divider />
        </>
      )}
      <SteadyPlacement tier={form.tier} scope={form.scope} change={change} />
      {Fields && <TryIt form={form} schema={review.schema} category={category} name={name} />}
    </Step>
  );
}

function Wording({ form, change, isSaved }: FormProps & { isSaved: boolean }): ReactNode {
  const taken = useQuery(toolsQuery).data?.some(({ name }) => name === form.tool);
  return (
    <>
      {!isSaved && (
        <TextInput
          label={t('Name')}
          description={t('What the model calls it. It cannot change once it is saved.')}
          placeholder="open_cases"
          maxLength={48}
          spellCheck={false}
          error={taken && t('Another tool has this name.')}
          value={form.tool ?? ''}
          onChange={(event) => change({ tool: event.target.value.replace(/\s/g, '_') || undefined })}
        />
      )}
      <Textarea
        label={t('Description')}
        description={t('The model chooses by this. Say what it does, when to use it, and what it does not do.')}
        autosize
        minRows={2}
        maxLength={1024}
        value={form.description ?? ''}
        onChange={(event) => change({ description: event.target.value || undefined })}
      />
    </>
  );
}

/** Its pickers are slow to draw, so it sits out the typing elsewhere. */
const SteadyPlacement = memo(Placement);

function Placement({
  tier = 'standard',
  scope = {},
  change,
}: Pick<ToolForm, 'tier' | 'scope'> & Pick<FormProps, 'change'>): ReactNode {
  const agents = useQuery(savedQuery).data?.filter(({ type, retired }) => type === 'agent' && !retired) ?? [];
  const objects = useQuery(objectsQuery).data ?? [];
  const limit = (key: keyof typeof scope) => (names: string[]) =>
    change({ scope: unlessEmpty(merged(scope, { [key]: unlessEmpty(names) })) });
  const picker = (key: 'agents' | 'objects', all: { name: string }[]): object => ({
    data: [...new Set([...(scope[key] ?? []), ...all.map(({ name }) => name)])],
    value: scope[key] ?? [],
    onChange: limit(key),
    searchable: true,
    limit: 50,
    placeholder: scope[key]?.length ? undefined : t('No limit'),
  });
  return (
    <Part title={t('Tier and scope')} lead={t('Scope only limits where the tool may appear. It assigns it to nobody.')}>
      <Group gap="sm">
        <SegmentedControl
          aria-label={t('Tier')}
          data={optionsOf(TIERS)}
          value={tier}
          onChange={(chosen) => change({ tier: chosen === 'standard' ? undefined : (chosen as ToolForm['tier']) })}
        />
        <Input.Description>{TIER_MEANINGS[tier]}</Input.Description>
      </Group>
      <Checkbox.Group
        my={6}
        label={t('Only in these channels')}
        value={scope.channels ?? []}
        onChange={limit('channels')}
      >
        <Group mt={6}>
          {optionsOf(CHANNELS).map((option) => (
            <Checkbox key={option.value} {...option} />
          ))}
        </Group>
      </Checkbox.Group>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <MultiSelect label={t('Only for these agents')} {...picker('agents', agents)} />
        <MultiSelect label={t('Only on records of')} {...picker('objects', objects)} />
      </SimpleGrid>
    </Part>
  );
}
