import {
  Autocomplete,
  Badge,
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { t } from '../../i18n/i18n.ts';
import { merged, numberIn, type Rule } from '../form.ts';
import { optionsOf } from '../kinds.ts';
import { More } from '../steps/step.tsx';
import { ObjectPicker } from './pickers.tsx';

const SOURCES = {
  model: t('The model gives it'),
  fixed: t('A fixed value'),
  ':user.id': t('The signed-in user'),
  ':record.id': t('The record on screen'),
  ':call.id': t("The call's id"),
};
const NUMBERS = ['int', 'integer', 'long', 'double', 'decimal', 'number', 'currency', 'percent'];

interface RuleProps {
  input: { name: string; type: string; required?: boolean; description?: string; choices?: string[] };
  rule: Rule;
  /** An action's input can also be left out, or be declared an id. */
  ofAction?: boolean;
  onChange(rule: Rule): void;
}

/** Where one field or input gets its value, and within what limits. */
export function InputRule({ input, rule, ofAction, onChange }: RuleProps): ReactNode {
  const source = sourceOf(rule);
  const { object } = rule;
  const choose = (chosen: string): void => {
    if (chosen === 'hidden') onChange({ hidden: true });
    else
      onChange(merged<Rule>({}, { object, value: chosen === 'model' ? undefined : chosen === 'fixed' ? '' : chosen }));
  };
  return (
    <Stack gap={8} role="group" aria-label={input.name}>
      <Group gap="xs">
        <Text ff="monospace" size="sm" fw={600}>
          {input.name}
        </Text>
        {input.type && <Badge color="gray">{input.type}</Badge>}
        <NativeSelect
          ml="auto"
          size="xs"
          aria-label={t('Where its value comes from')}
          data={optionsOf({ ...SOURCES, ...(ofAction && !input.required && { hidden: t('Left out') }) })}
          value={source}
          onChange={(event) => choose(event.target.value)}
        />
      </Group>
      {source === 'fixed' && <FixedValue input={input} rule={rule} onChange={onChange} />}
      {source === 'model' && <Limits input={input} rule={rule} ofAction={ofAction} onChange={onChange} />}
    </Stack>
  );
}

function sourceOf({ hidden, value }: Rule): string {
  if (hidden) return 'hidden';
  if (value === undefined) return 'model';
  return typeof value === 'string' && value.startsWith(':') && value in SOURCES ? value : 'fixed';
}

function typed(text: string, type: string): string | number | boolean {
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return (NUMBERS.includes(type) ? numberIn(text) : undefined) ?? text;
}

function FixedValue({ input: { type, choices }, rule, onChange }: RuleProps): ReactNode {
  // Holds "1." on its way to "1.5".
  const [text, setText] = useState('');
  return (
    <Autocomplete
      aria-label={t('A fixed value')}
      data={type === 'boolean' ? ['true', 'false'] : (choices ?? [])}
      value={typed(text, type) === rule.value ? text : String(rule.value ?? '')}
      onChange={(next) => {
        setText(next);
        onChange({ ...rule, value: typed(next, type) });
      }}
    />
  );
}

function Limits({ input, rule, ofAction, onChange }: RuleProps): ReactNode {
  const set = (patch: Rule): void => onChange(merged(rule, patch));
  const isNumber = NUMBERS.includes(input.type);
  return (
    <>
      <TextInput
        aria-label={t('What the model is told')}
        placeholder={input.description || t('What the model is told')}
        value={rule.description ?? ''}
        onChange={(event) => set({ description: event.target.value || undefined })}
      />
      <More title={t('Limits')}>
        <Checkbox
          label={t('The model must give it')}
          disabled={input.required}
          checked={input.required || rule.required === true}
          onChange={(event) => set({ required: event.target.checked || undefined })}
        />
        <TagsInput
          label={t('Only these values')}
          splitChars={[]}
          data={input.choices ?? []}
          value={rule.enum?.map(String) ?? []}
          onChange={(values) =>
            set({ enum: values.length > 0 ? values.map((value) => typed(value, input.type)) : undefined })
          }
        />
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <NumberInput
            label={isNumber ? t('At least') : t('Fewest characters')}
            hideControls
            value={rule.min ?? ''}
            onChange={(value) => set({ min: numberIn(value) })}
          />
          <NumberInput
            label={isNumber ? t('At most') : t('Most characters')}
            hideControls
            value={rule.max ?? ''}
            onChange={(value) => set({ max: numberIn(value) })}
          />
          {!isNumber && (
            <TextInput
              label={t('Pattern')}
              placeholder="^[A-Z]{3}-\d+$"
              value={rule.pattern ?? ''}
              onChange={(event) => set({ pattern: event.target.value || undefined })}
            />
          )}
          {ofAction && !isNumber && (
            <ObjectPicker
              label={t('It is the id of a')}
              clearable
              value={rule.object}
              onChange={(object) => set({ object })}
            />
          )}
        </SimpleGrid>
      </More>
    </>
  );
}
