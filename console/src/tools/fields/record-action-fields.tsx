import { Checkbox, MultiSelect, NativeSelect, NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { t } from '../../i18n/i18n.ts';
import { Failure } from '../../ui/states.tsx';
import { numberIn, unlessEmpty } from '../form.ts';
import { optionsOf } from '../kinds.ts';
import { objectQuery } from '../queries.ts';
import classes from '../tools.module.css';
import type { FieldsProps } from './fields.ts';
import { InputRule } from './input-rule.tsx';
import { labelled, ObjectPicker } from './pickers.tsx';

const OPERATIONS = { create: t('Create'), update: t('Update'), delete: t('Delete') };

export function RecordActionFields({ form, change }: FieldsProps): ReactNode {
  const { object, operation, fields = {}, record, where, maxRecords } = form;
  const { data, error } = useQuery(objectQuery(object));
  const writable = data?.fields.filter((field) => field.writable) ?? [];
  const unlisted = Object.keys(fields).filter((name) => !writable.some((field) => field.name === name));
  const chooseOperation = (chosen: string): void =>
    change({
      operation: chosen,
      ...(chosen === 'delete' && { fields: undefined }),
      ...(chosen === 'create' && { record: undefined, where: undefined }),
    });
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <ObjectPicker
          label={t('Object')}
          value={object}
          onChange={(name) => change({ object: name, fields: undefined })}
        />
        <NativeSelect
          label={t('Operation')}
          data={optionsOf(OPERATIONS)}
          value={operation}
          onChange={(event) => chooseOperation(event.target.value)}
        />
      </SimpleGrid>
      <Failure error={error} />
      {operation !== 'delete' && (
        <MultiSelect
          label={t('Fields that it may write')}
          searchable
          hidePickedOptions
          disabled={!object}
          data={[...writable.map(labelled), ...unlisted]}
          value={Object.keys(fields)}
          onChange={(names) =>
            change({ fields: unlessEmpty(Object.fromEntries(names.map((name) => [name, fields[name] ?? {}]))) })
          }
        />
      )}
      {form.fields && (
        <div className={classes.inputs}>
          {Object.entries(fields).map(([name, rule]) => {
            const field = writable.find((each) => each.name === name);
            const input = { type: '', ...field, name, required: operation === 'create' && field?.required };
            return (
              <InputRule
                key={name}
                input={input}
                rule={rule}
                onChange={(next) => change({ fields: { ...fields, [name]: next } })}
              />
            );
          })}
        </div>
      )}
      {operation !== 'create' && (
        <>
          <Checkbox
            label={t('Only the record on screen')}
            checked={record === 'context'}
            onChange={(event) =>
              change({ record: event.target.checked ? 'context' : undefined, maxRecords: undefined })
            }
          />
          <TextInput
            label={t('Only records where')}
            placeholder="OwnerId = :user.id"
            spellCheck={false}
            value={where ?? ''}
            onChange={(event) => change({ where: event.target.value || undefined })}
          />
        </>
      )}
      {!record && (
        <NumberInput
          label={t('Records per call')}
          placeholder="1"
          w="11rem"
          min={1}
          allowDecimal={false}
          hideControls
          value={maxRecords ?? ''}
          onChange={(value) => change({ maxRecords: numberIn(value) })}
        />
      )}
    </>
  );
}
