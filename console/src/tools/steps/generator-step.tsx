import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download, Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json, type ReplyOf } from '../../api/client.ts';
import { uploadFile } from '../../api/files.ts';
import { useMe } from '../../api/session.ts';
import { plural, t } from '../../i18n/i18n.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { FileDrop } from '../../ui/file-drop.tsx';
import { Failure, Notice } from '../../ui/states.tsx';
import { download } from '../download.ts';
import { ActionPicker, ObjectPicker } from '../fields/pickers.tsx';
import { Findings } from '../findings.tsx';
import { merged, type ToolForm } from '../form.ts';
import type { Editing } from '../use-form.ts';
import { goToStep, More, Step } from './step.tsx';

type Proposal = ReplyOf<'generateTool'>;

const BRIEFS = {
  'soql-template': {
    lead: t('Describe the tool or paste a query. You get the placeholders and a described schema.'),
    example: t("List an account's open cases, newest first"),
    derives: t('From a pasted query it still makes the placeholders, and describes them from the fields.'),
  },
  'apex-class': {
    lead: t('Describe the work. You get the input schema, a sample request and a class skeleton.'),
    example: t('Book a service visit for an account on a given day'),
    derives: t('Given a class name it still makes the skeleton, or reads the inputs of a class in the org.'),
  },
  'file-mapping': {
    lead: t('Add a sample file and one line. You get the object, the operation, the mapping and the match key.'),
    example: t('Add or update the contacts that we met at a fair'),
    derives: t("It still matches the file's headers to the names and labels of fields."),
  },
};

/** A proposal decides these even by leaving them out. Other settings stay as the admin had them. */
const LEFT_TO_PROPOSAL = { matchKey: undefined, fixed: undefined, processesFile: undefined };

export function canGenerate(kind: string): kind is keyof typeof BRIEFS {
  return kind in BRIEFS;
}

interface GeneratorProps {
  editing: Editing;
  /** A saved tool keeps its name. */
  name: string | undefined;
  sample: File | undefined;
  onSample(file?: File): void;
  onUnmapped(headers: string[]): void;
}

export function GeneratorStep(props: GeneratorProps): ReactNode {
  const { kind } = props.editing.form;
  if (canGenerate(kind)) return <Generator {...props} kind={kind} />;
  return <Step id="generator" lead={t('Not needed for this kind: its inputs come from what you choose above.')} />;
}

function Generator({
  kind,
  editing,
  name,
  sample,
  onSample,
  onUnmapped,
}: GeneratorProps & { kind: keyof typeof BRIEFS }): ReactNode {
  const { form, change, replace } = editing;
  const { model, noModel } = useMe();
  const [brief, setBrief] = useState<Partial<Record<'description' | 'query' | 'object' | 'class', string>>>({
    object: form.object,
    class: form.class,
  });
  const set = (key: keyof typeof brief, value: string | undefined): void =>
    setBrief(merged(brief, { [key]: value?.trim() ? value : undefined }));
  const generate = useMutation({
    async mutationFn(_before: ToolForm) {
      const file = sample && (await uploadFile(sample)).handle;
      return json(api.builder.generate.$post({ json: { kind, ...brief, file } }));
    },
    onSuccess({ definition, unmapped = [] }) {
      const proposed = definition as unknown as ToolForm;
      change({ ...LEFT_TO_PROPOSAL, ...proposed, tool: name ?? form.tool ?? proposed.tool });
      onUnmapped(unmapped);
    },
  });
  const undo = (): void => {
    if (generate.variables) replace(generate.variables);
    generate.reset();
  };
  const { lead, example, derives } = BRIEFS[kind];
  const isSoql = kind === 'soql-template';
  const ready = kind === 'file-mapping' ? sample : (brief.description ?? brief.query);
  return (
    <Step id="generator" lead={lead}>
      {noModel?.code === 'no_model' && (
        <Notice title={t('No model is configured, so nothing here uses AI')}>{derives}</Notice>
      )}
      <Textarea
        label={t('What should the tool do?')}
        placeholder={example}
        autosize
        minRows={2}
        maxLength={4000}
        onChange={(event) => set('description', event.target.value)}
      />
      {isSoql && (
        <Textarea
          label={t('A query to start from')}
          placeholder="SELECT Id, Subject FROM Case WHERE Status = 'New'"
          autosize
          minRows={2}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          onChange={(event) => set('query', event.target.value)}
        />
      )}
      {kind === 'apex-class' && (
        <ActionPicker
          kind={kind}
          label={t('Class name, if you have one')}
          value={brief.class}
          onChange={(value) => set('class', value)}
        />
      )}
      {kind === 'file-mapping' && (
        <ObjectPicker
          label={t('Object, if you know it')}
          clearable
          value={brief.object}
          onChange={(value) => set('object', value)}
        />
      )}
      {!isSoql && (
        <FileDrop
          file={sample}
          onChange={onSample}
          hint={
            kind === 'apex-class' ? t('A sample file, if the class processes one') : t('A sample CSV or Excel file')
          }
        />
      )}
      <Group gap="sm">
        <Button
          leftSection={<Sparkles size={16} />}
          disabled={!ready}
          loading={generate.isPending}
          onClick={() => generate.mutate(form)}
        >
          {t('Generate')}
        </Button>
        <Text size="xs" c="dimmed" flex="1 1 14rem">
          {t('It fills in the form, and never saves.')}{' '}
          {model && t('{{model}} is sent your words, and the names of objects, fields and picklist values.', { model })}{' '}
          {model && !isSoql && t('Of a file it gets only the headers and the first three rows.')}
        </Text>
      </Group>
      <Failure error={generate.error} />
      <div aria-live="polite">{generate.data && <Outcome proposal={generate.data} onUndo={undo} />}</div>
    </Step>
  );
}

function Outcome({
  proposal: { model, repaired, unmapped, errors, apex },
  onUndo,
}: {
  proposal: Proposal;
  onUndo(): void;
}): ReactNode {
  return (
    <Stack gap="sm">
      <Notice title={t('The form is filled in')}>
        <span>
          {model
            ? t('Proposed by {{model}}, and checked against your org.', { model })
            : t('Derived from your org, without a model.')}{' '}
          {repaired.length > 0 && plural(repaired.length, 'It was repaired once.', 'It was repaired {{count}} times.')}
        </span>
        {Boolean(unmapped?.length) && (
          <span>{t('Left out: {{columns}}', { columns: unmapped?.join(', ') ?? '' })}</span>
        )}
        <Group gap="xs" mt={4}>
          <Button variant="default" size="xs" onClick={() => goToStep('details')}>
            {t('Review the details')}
          </Button>
          <Button variant="default" size="xs" onClick={onUndo}>
            {t('Put back what I had')}
          </Button>
        </Group>
      </Notice>
      <Findings tone="warning" title={t('Left for you')} findings={errors} />
      {apex && (
        <>
          <More title={t('Input schema')}>
            <CodeBlock value={apex.inputSchema} />
          </More>
          <More title={t('What the class receives')}>
            <CodeBlock value={apex.receives} />
          </More>
          {apex.files[0] && (
            <More title={t('Class skeleton')}>
              <CodeBlock value={apex.files[0].text} />
            </More>
          )}
          <Group gap="xs">
            {apex.files.map(({ name, text }) => (
              <Button
                key={name}
                variant="default"
                size="xs"
                leftSection={<Download size={14} />}
                onClick={() => download(name, text)}
              >
                {name}
              </Button>
            ))}
          </Group>
        </>
      )}
    </Stack>
  );
}
