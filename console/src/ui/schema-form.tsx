import { Button, Fieldset, Group, Input, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ChangeEvent, type ReactNode, useState } from 'react';
import { t } from '../i18n/i18n.ts';
import { FileDrop } from './file-drop.tsx';
import { inWords } from './names.ts';
import { choicesOf, controlOf, type Draft, type Schema, toArgument } from './schema-args.ts';
import { Failure } from './states.tsx';

const ONE_LINE = 255;
const LONG_TEXTS = ['soql', 'body', 'text', 'comments'];
const BOOLEANS = new Map<unknown, string>([
  [true, t('Yes')],
  [false, t('No')],
]);

interface SchemaFormProps {
  /** A tool's input schema. */
  schema: object;
  submitLabel: string;
  busy?: boolean;
  onSubmit(args: Record<string, unknown>): void;
}

/** Asks for a tool's arguments. The gate checks them; the form only keeps each in its type. */
export function SchemaForm({ schema, submitLabel, busy, onSubmit }: SchemaFormProps): ReactNode {
  const [draft, setDraft] = useState<Draft>();
  const collect = useMutation({
    mutationFn: () => toArgument('', schema, draft),
    onSuccess: (args) => onSubmit((args ?? {}) as Record<string, unknown>),
  });
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        collect.mutate();
      }}
    >
      <Fields schema={schema} required draft={draft} onChange={setDraft} />
      <Failure error={collect.error} />
      <Group>
        <Button type="submit" loading={busy || collect.isPending}>
          {submitLabel}
        </Button>
      </Group>
    </Stack>
  );
}

interface FieldProps {
  schema: Schema;
  required: boolean;
  draft: Draft;
  onChange(draft: Draft): void;
}

function Fields({ schema, required, draft, onChange }: FieldProps): ReactNode {
  const parts = (draft ?? {}) as Record<string, Draft>;
  // A cursor comes from an earlier result, never from a person.
  return Object.entries(schema.properties ?? {})
    .filter(([name]) => name !== 'cursor')
    .map(([name, part]) => (
      <Field
        key={name}
        name={name}
        schema={part}
        required={required && (schema.required?.includes(name) ?? false)}
        draft={parts[name]}
        onChange={(value) => onChange({ ...parts, [name]: value })}
      />
    ));
}

function Field({ name, ...props }: FieldProps & { name: string }): ReactNode {
  const { schema, required, draft, onChange } = props;
  const label = inWords(name);
  const labelled = { label, description: schema.description !== label && schema.description, required };
  const input = {
    ...labelled,
    value: String(draft ?? ''),
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.currentTarget.value),
  };
  const control = controlOf(name, schema);
  switch (control) {
    case 'group':
      return (
        <Fieldset legend={labelled.label}>
          <Stack>
            <Fields {...props} />
          </Stack>
        </Fieldset>
      );
    case 'groups':
      return <Rows name={name} {...props} />;
    case 'choice': {
      const choices = (choicesOf(schema) ?? []).map((value) => ({
        value: String(value),
        label: BOOLEANS.get(value) ?? String(value),
      }));
      return <NativeSelect {...input} data={[{ value: '', label: '' }, ...choices]} />;
    }
    case 'file':
      return (
        <Input.Wrapper label={labelled.label} required={required}>
          <FileDrop file={draft as File | undefined} onChange={onChange} />
        </Input.Wrapper>
      );
    case 'number':
      return <TextInput {...input} type="number" step="any" min={schema.minimum} max={schema.maximum} />;
    case 'date':
    case 'date-time':
      return <TextInput {...input} type={control === 'date' ? 'date' : 'datetime-local'} />;
    case 'lines':
      return <Textarea {...input} autosize minRows={2} placeholder={t('One on each line')} />;
    case 'json':
      return (
        <Textarea
          {...input}
          autosize
          minRows={3}
          placeholder="JSON"
          onInput={({ currentTarget: box }) => box.setCustomValidity(jsonFault(box.value))}
        />
      );
    default: {
      const long = (schema.maxLength ?? 0) > ONE_LINE || LONG_TEXTS.includes(name);
      return long ? <Textarea {...input} autosize minRows={3} /> : <TextInput {...input} />;
    }
  }
}

/** A list of like things. A row that is left blank is not sent. */
function Rows({ name, schema, required, draft, onChange }: FieldProps & { name: string }): ReactNode {
  const rows = (draft ?? [undefined]) as Draft[];
  return (
    <>
      {[...rows.entries()].map(([at, row]) => (
        <Field
          key={at}
          name={`${name} ${at + 1}`}
          schema={schema.items ?? {}}
          required={required && at === 0}
          draft={row}
          onChange={(value) => onChange(rows.with(at, value))}
        />
      ))}
      <Group>
        <Button
          variant="default"
          size="xs"
          disabled={rows.length === schema.maxItems}
          onClick={() => onChange([...rows, undefined])}
        >
          {t('Add another')}
        </Button>
      </Group>
    </>
  );
}

function jsonFault(text: string): string {
  try {
    if (text !== '') JSON.parse(text);
    return '';
  } catch {
    return t('This is not valid JSON.');
  }
}
