import { Checkbox, Group, Text, VisuallyHidden } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Card } from '../api/calls.ts';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { Literal, RecordLink } from '../ui/record-text.tsx';
import classes from './card.module.css';
import { OPERATIONS } from './words.ts';

type Change = Card['changes'][number];
type Field = Change['fields'][number];

/** More fields than this do not fit side by side, and are listed under each other. */
const MAX_COLUMNS = 4;

/** The positions of the changes that the person has unticked. */
export interface Unticked {
  positions: number[];
  onChange(positions: number[]): void;
}

export function Changes({ changes, unticked }: { changes: Change[]; unticked?: Unticked | undefined }): ReactNode {
  const [first, second] = changes;
  if (!first) return null;
  if (second) return <ChangeTable changes={changes} unticked={unticked} />;
  return (
    <div className={classes.stack}>
      <RecordName change={first} />
      <FieldList fields={first.fields} />
    </div>
  );
}

function ChangeTable({ changes, unticked }: { changes: Change[]; unticked: Unticked | undefined }): ReactNode {
  const labels = new Map(changes.flatMap(({ fields }) => fields.map(({ field, label }) => [field, label])));
  const columns = labels.size <= MAX_COLUMNS ? [...labels] : undefined;
  const alike = new Set(changes.map(({ operation, object }) => `${operation} ${object}`)).size === 1;
  const dropped = unticked?.positions ?? [];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard
    <section className={`${classes.flush} ${classes.scroll}`} tabIndex={0} aria-label={t('Changes')}>
      <table className={`${classes.table} ${classes.stacking}`}>
        <thead>
          <tr>
            <th scope="col">
              <Group gap="sm" wrap="nowrap">
                {unticked && (
                  <Checkbox
                    size="xs"
                    aria-label={t('Keep all')}
                    checked={dropped.length === 0}
                    indeterminate={dropped.length > 0 && dropped.length < changes.length}
                    onChange={() => unticked.onChange(dropped.length > 0 ? [] : [...changes.keys()])}
                  />
                )}
                {t('Record')}
              </Group>
            </th>
            {(columns ?? [['', t('Fields')]]).map(([field, label]) => (
              <th key={field} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...changes.entries()].map(([at, change]) => (
            <tr key={at} data-dropped={dropped.includes(at) || undefined}>
              <th scope="row">
                <Group gap="sm" wrap="nowrap" align="flex-start">
                  {unticked && (
                    <Checkbox
                      size="xs"
                      mt={3}
                      aria-label={t('Keep {{name}}', { name: change.name ?? at + 1 })}
                      checked={!dropped.includes(at)}
                      onChange={({ target }) =>
                        unticked.onChange(target.checked ? dropped.filter((other) => other !== at) : [...dropped, at])
                      }
                    />
                  )}
                  <RecordName change={change} brief={alike && !change.line} />
                </Group>
              </th>
              {columns?.map(([name, label]) => {
                const field = change.fields.find((each) => each.field === name);
                return (
                  <td key={name} data-label={label}>
                    {field && <FieldChange field={field} />}
                  </td>
                );
              }) ?? (
                <td>
                  <FieldList fields={change.fields} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** `brief` leaves out the operation and the object, for when the card's title says them of every row. */
function RecordName({ change, brief }: { change: Change; brief?: boolean }): ReactNode {
  const { operation, objectLabel, id, name, line } = change;
  const title = <Literal>{name ?? id ?? objectLabel}</Literal>;
  return (
    <div>
      <Text fw={600} size="sm">
        {id ? <RecordLink id={id}>{title}</RecordLink> : title}
      </Text>
      <Text size="xs" hidden={brief} c={operation === 'delete' ? 'var(--danger)' : 'dimmed'}>
        {[OPERATIONS[operation], objectLabel, line && t('Line {{line}}', { line })].filter(Boolean).join(' · ')}
      </Text>
    </div>
  );
}

function FieldList({ fields }: { fields: Field[] }): ReactNode {
  if (fields.length === 0) return null;
  return (
    <dl className={classes.facts}>
      {fields.map((field) => (
        <Fragment key={field.field}>
          <dt>{field.label}</dt>
          <dd>
            <FieldChange field={field} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function FieldChange({ field }: { field: Field }): ReactNode {
  const before = <FieldValue value={field.old} name={field.oldName} />;
  const after = <FieldValue value={field.new} name={field.newName} />;
  if (field.old === undefined) return after;
  if (field.new === undefined || field.new === field.old) return before;
  return (
    <span className={classes.change}>
      <del>{before}</del>
      <ArrowRight size={13} />
      <VisuallyHidden> {t('becomes')} </VisuallyHidden>
      <ins>{after}</ins>
    </span>
  );
}

/** `name` is that of the record which a lookup's value points to. */
export function FieldValue({ value, name }: { value: Field['new']; name?: string | undefined }): ReactNode {
  if (value === undefined || value === null || value === '') return <i>{t('empty')}</i>;
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  if (typeof value === 'number') return formatNumber(value);
  if (!name) return <Literal>{value}</Literal>;
  return (
    <RecordLink id={value}>
      <Literal>{name}</Literal>
    </RecordLink>
  );
}
