import { ActionIcon, NumberInput, type NumberInputProps, TagsInput, type TagsInputProps } from '@mantine/core';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { unlessEmpty } from './draft.ts';

type Optional<Props, Value> = Omit<Props, 'value' | 'onChange'> & {
  value: Value | undefined;
  onChange(value: Value | undefined): void;
};

/** A list of names, which is absent when it is empty. */
export function Names({ value = [], onChange, ...props }: Optional<TagsInputProps, string[]>): ReactNode {
  return (
    <TagsInput
      placeholder={t('Type, then press Enter')}
      {...props}
      value={value}
      onChange={(names) => onChange(unlessEmpty(names))}
    />
  );
}

/** A number, which is absent when it is blank. */
export function Amount({ value, onChange, ...props }: Optional<NumberInputProps, number>): ReactNode {
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      allowDecimal={false}
      clampBehavior="none"
      {...props}
      value={value ?? ''}
      onValueChange={({ floatValue }, { source }) => source === 'event' && onChange(floatValue)}
    />
  );
}

export function Remove({ name, onClick }: { name: string; onClick(): void }): ReactNode {
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={t('Remove {{name}}', { name })} onClick={onClick}>
      <X size={16} />
    </ActionIcon>
  );
}
