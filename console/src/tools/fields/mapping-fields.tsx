import { Checkbox, NativeSelect, NumberInput, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ChangeEvent, type ReactNode, useState } from 'react';
import { t } from '../../i18n/i18n.ts';
import { Failure } from '../../ui/states.tsx';
import { type FormProps, merged, numberIn, type ToolForm, unlessEmpty } from '../form.ts';
import { optionsOf } from '../kinds.ts';
import { type OrgObject, objectQuery } from '../queries.ts';
import { More, Part } from '../steps/step.tsx';
import classes from '../tools.module.css';
import type { FieldsProps } from './fields.ts';
import { AddRow, PairRow, Pairs } from './pairs.tsx';
import { ObjectPicker } from './pickers.tsx';

type Column = NonNullable<ToolForm['columns']>[string];
type Known = FormProps & { fields: OrgObject['fields'] };

const OPERATIONS = { insert: t('Create'), update: t('Update'), upsert: t('Create or update') };

const targetOf = (column: Column | undefined): string => (typeof column === 'object' ? column.field : (column ?? ''));
const choicesOf = (fields: Known['fields'], name: string): string[] =>
  fields.find((field) => field.name === name)?.choices ?? [];

export function MappingFields({ form, change, unmapped }: FieldsProps): ReactNode {
  const { object, operation, matchKey = '', columns = {} } = form;
  const { data, error } = useQuery(objectQuery(object));
  const known = { form, change, fields: data?.fields ?? [] };
  const keys = new Set(
    [matchKey, ...Object.values(columns).map(targetOf)].filter((name) => name && !name.includes('.')),
  );
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <ObjectPicker label={t('Object')} value={object} onChange={(name) => change({ object: name })} />
        <NativeSelect
          label={t('Operation')}
          data={optionsOf(OPERATIONS)}
          value={operation}
          onChange={(event) => change({ operation: event.target.value })}
        />
        <NativeSelect
          label={t('Match key')}
          data={[{ value: '', label: t('No key') }, ...keys]}
          value={matchKey}
          onChange={(event) => change({ matchKey: event.target.value || undefined })}
        />
      </SimpleGrid>
      <Failure error={error} />
      <Grid {...known} unmapped={unmapped} />
      <Options {...known} />
    </>
  );
}

function Grid({ form: { columns = {} }, change, fields, unmapped }: Known & { unmapped: string[] }): ReactNode {
  // A row stays in its place while it has no field, though the definition then leaves it out.
  const [rows, setRows] = useState({ headers: unmapped, unmapped });
  const isFresh = rows.unmapped !== unmapped;
  const headers = [
    ...new Set([...(isFresh ? [] : rows.headers), ...Object.keys(columns), ...(isFresh ? unmapped : [])]),
  ];
  const show = (shown: string[]): void => setRows({ headers: shown, unmapped });
  const set = (header: string, column: Column | undefined, shown = headers): void => {
    show(shown);
    change({ columns: unlessEmpty(merged(columns, { [header]: column })) });
  };
  const targets = fields
    .filter(({ writable, type }) => writable || type === 'id')
    .flatMap(({ name, relationship, parents }) => {
      if (relationship === 'Owner') return [name, relationship];
      return relationship && parents.length === 1 ? [name, `${relationship}.Name`] : name;
    });
  return (
    <Part
      title={t('Columns')}
      lead={t("Each of the file's headers, and the field that it goes to. Account.Name finds an account by its name.")}
    >
      {headers.length > 0 && (
        <div className={classes.inputs}>
          {headers.map((header) => {
            const column = columns[header];
            const [field, settings] = [targetOf(column), typeof column === 'object' ? column : undefined];
            const choices = choicesOf(fields, field);
            return (
              <Stack key={header} gap={6} py={8}>
                <PairRow
                  name={header}
                  value={field}
                  options={targets}
                  placeholder={t('Not imported')}
                  onChange={(next) => set(header, next ? (settings ? { ...settings, field: next } : next) : undefined)}
                  onRemove={() =>
                    set(
                      header,
                      undefined,
                      headers.filter((each) => each !== header),
                    )
                  }
                />
                {(choices.length > 0 || settings?.translate) && (
                  <More title={t("Translate the file's words")}>
                    <Pairs
                      label={t('A word in the file')}
                      optionsFor={() => choices}
                      values={settings?.translate}
                      onChange={(translate) => set(header, merged({ ...settings, field }, { translate }))}
                    />
                  </More>
                )}
              </Stack>
            );
          })}
        </div>
      )}
      <AddRow label={t('A header of the file')} onAdd={(header) => show([...headers, header])} />
    </Part>
  );
}

function Options({ form, change, fields }: Known): ReactNode {
  const names = fields.filter(({ writable }) => writable).map(({ name }) => name);
  const text = (key: 'locale' | 'timeZone' | 'campaign' | 'campaignStatus'): object => ({
    value: form[key] ?? '',
    onChange: (event: ChangeEvent<HTMLInputElement>) => change({ [key]: event.target.value || undefined }),
  });
  const fixed = (key: 'fixed' | 'fixedOnCreate'): ReactNode => (
    <Pairs
      label={t('Field')}
      names={names}
      optionsFor={(name) => choicesOf(fields, name)}
      values={form[key]}
      onChange={(values) => change({ [key]: values })}
    />
  );
  return (
    <More title={t('Fixed values and other options')}>
      <Part title={t('For every row')}>{fixed('fixed')}</Part>
      <Part title={t('For new records only')}>{fixed('fixedOnCreate')}</Part>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput label={t('Locale of dates and numbers')} placeholder="pt-BR" {...text('locale')} />
        <TextInput label={t('Time zone')} placeholder="America/Sao_Paulo" {...text('timeZone')} />
        <TextInput label={t('Add to the campaign')} {...text('campaign')} />
        <TextInput label={t('With the member status')} {...text('campaignStatus')} />
        <NumberInput
          label={t('Most rows')}
          placeholder="100000"
          min={1}
          allowDecimal={false}
          hideControls
          value={form.maxRows ?? ''}
          onChange={(value) => change({ maxRows: numberIn(value) })}
        />
      </SimpleGrid>
      <Checkbox
        label={t('Run the active assignment rule')}
        checked={form.assignmentRules ?? false}
        onChange={(event) => change({ assignmentRules: event.target.checked || undefined })}
      />
      <Checkbox
        label={t('Import rows that a duplicate rule only warns about')}
        checked={form.duplicateAlerts === 'allow'}
        onChange={(event) => change({ duplicateAlerts: event.target.checked ? 'allow' : undefined })}
      />
    </More>
  );
}
