import { Button, Group, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Card } from '../api/calls.ts';
import { api, json, type ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { Literal, RecordLink } from '../ui/record-text.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import classes from './card.module.css';
import { FieldValue } from './changes.tsx';
import type { Act } from './decision.tsx';

const RULINGS = {
  succeeded: t('It was applied'),
  partial: t('It was applied in part'),
  failed: t('It was not applied'),
};
type Ruling = keyof typeof RULINGS;

/** For a call that got no answer: what Salesforce holds now, and the person's ruling on it. */
export function Settle({ id, card, act }: { id: string; card: Card; act: Act }): ReactNode {
  const [status, setStatus] = useState<Ruling>();
  const [note, setNote] = useState('');
  const [routes, param] = [api.calls[':id'], { id }];
  const present = useQuery({ queryKey: ['present', id], queryFn: () => json(routes.present.$get({ param })) });
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (status) act.send(() => routes.settle.$post({ param, json: { status, note: note || undefined } }));
      }}
    >
      <Notice tone="warning" title={t('No answer came from Salesforce')}>
        {t(
          'This may or may not have been applied, so Reins will not send it again. Look at Salesforce, then say what happened.',
        )}
      </Notice>
      {card.changes.length > 0 && (
        <Loaded query={present}>{(records) => <Comparison card={card} records={records} />}</Loaded>
      )}
      <Radio.Group label={t('What happened?')} value={status ?? null} onChange={(value) => setStatus(value as Ruling)}>
        <Group mt={6}>
          {Object.entries(RULINGS).map(([value, label]) => (
            <Radio key={value} value={value} label={label} />
          ))}
        </Group>
      </Radio.Group>
      <Group gap="xs" align="flex-end">
        <TextInput
          flex="1 1 16rem"
          label={t('Note (optional)')}
          maxLength={2000}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button type="submit" disabled={!status} loading={act.busy}>
          {t('Record the outcome')}
        </Button>
      </Group>
    </Stack>
  );
}

function Comparison({ card, records }: { card: Card; records: ReplyOf<'getPresentRecords'> }): ReactNode {
  const columns = [t('Planned'), t('In Salesforce now')];
  return (
    <table className={`${classes.table} ${classes.stacking}`}>
      <thead>
        <tr>
          {[t('Record'), ...columns].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...card.changes.entries()].flatMap(([at, { operation, name, objectLabel, fields }]) => {
          const record = records[at];
          const row = (key: string, label: string, cells: ReactNode[]): ReactNode => (
            <tr key={`${at} ${key}`}>
              <th scope="row">
                {key === '' && <Literal>{name ?? objectLabel}</Literal>}
                <Text size={key === '' ? 'xs' : 'sm'} c="dimmed">
                  {label}
                </Text>
              </th>
              {columns.map((column, index) => (
                <td key={column} data-label={column}>
                  {cells[index]}
                </td>
              ))}
            </tr>
          );
          const found = record ? <RecordLink key={record.id} id={record.id} /> : t('Not found');
          if (operation === 'delete') return row('', objectLabel, [t('Deleted'), found]);
          const compared = fields.flatMap(({ field, label, new: planned, newName }) =>
            record
              ? row(
                  field,
                  label,
                  [planned, record.values[field]].map((value) => (
                    <FieldValue key={field} value={value} name={value === planned ? newName : undefined} />
                  )),
                )
              : [],
          );
          const label = operation === 'create' ? t('The most alike of the new records') : objectLabel;
          return [row('', label, [t('Exists'), found]), ...compared];
        })}
      </tbody>
    </table>
  );
}
