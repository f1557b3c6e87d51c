import { ActionIcon, Autocomplete, Button, Group, Stack, Text } from '@mantine/core';
import { ArrowRight, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../i18n/i18n.ts';
import { Literal } from '../../ui/record-text.tsx';
import { merged, unlessEmpty } from '../form.ts';
import classes from '../tools.module.css';

type Values = Record<string, string | number | boolean | null>;

interface PairRowProps {
  name: string;
  value: string;
  options: string[];
  placeholder?: string;
  onChange(value: string): void;
  onRemove(): void;
}

/** A name, an arrow, and what it leads to. */
export function PairRow({ name, value, options, placeholder, onChange, onRemove }: PairRowProps): ReactNode {
  return (
    <div className={classes.pair}>
      <Text size="sm" fw={500}>
        <Literal>{name}</Literal>
      </Text>
      <ArrowRight size={14} />
      <Autocomplete
        aria-label={name}
        placeholder={placeholder}
        data={options}
        limit={100}
        spellCheck={false}
        value={value}
        onChange={onChange}
      />
      <ActionIcon variant="subtle" color="gray" aria-label={t('Remove {{name}}', { name })} onClick={onRemove}>
        <X size={15} />
      </ActionIcon>
    </div>
  );
}

export function AddRow({
  label,
  options = [],
  onAdd,
}: {
  label: string;
  options?: string[];
  onAdd(name: string): void;
}): ReactNode {
  const [name, setName] = useState('');
  return (
    <Group
      component="form"
      gap="xs"
      wrap="nowrap"
      onSubmit={(event) => {
        event.preventDefault();
        onAdd(name.trim());
        setName('');
      }}
    >
      <Autocomplete
        size="xs"
        flex="0 1 16rem"
        aria-label={label}
        placeholder={label}
        data={options}
        limit={100}
        value={name}
        onChange={setName}
      />
      <Button type="submit" variant="default" size="xs" flex="none" disabled={!name.trim()}>
        {t('Add')}
      </Button>
    </Group>
  );
}

interface PairsProps {
  /** Asks for a new pair's name. */
  label: string;
  names?: string[];
  optionsFor(name: string): string[];
  values: Values | undefined;
  onChange(values: Values | undefined): void;
}

export function Pairs({ label, names, optionsFor, values = {}, onChange }: PairsProps): ReactNode {
  const set = (name: string, value: Values[string] | undefined): void =>
    onChange(unlessEmpty(merged(values, { [name]: value })));
  return (
    <Stack gap={8}>
      {Object.entries(values).map(([name, value]) => (
        <PairRow
          key={name}
          name={name}
          value={String(value ?? '')}
          options={optionsFor(name)}
          onChange={(next) => set(name, next)}
          onRemove={() => set(name, undefined)}
        />
      ))}
      <AddRow label={label} options={names} onAdd={(name) => set(name, values[name] ?? '')} />
    </Stack>
  );
}
