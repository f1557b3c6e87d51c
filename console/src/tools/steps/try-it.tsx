import { Button, Group, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json } from '../../api/client.ts';
import { CallCard } from '../../card/call-card.tsx';
import { CardView } from '../../card/card-view.tsx';
import { t } from '../../i18n/i18n.ts';
import { SchemaForm } from '../../ui/schema-form.tsx';
import { Refusal } from '../findings.tsx';
import type { ToolForm } from '../form.ts';
import { type InputSchema, standIn } from '../use-review.ts';

const PROMISES = {
  read: t('Runs as you, and is recorded in the audit.'),
  action: t('Draws the card. Nothing is sent.'),
};

interface TryItProps {
  form: ToolForm;
  /** Absent while the tool has faults. */
  schema: InputSchema | undefined;
  category: 'read' | 'action';
  name: string | undefined;
}

export function TryIt({ form, schema, category, name }: TryItProps): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  return (
    <Group gap="sm" mt={4}>
      <Button variant="default" leftSection={<Play size={15} />} disabled={!schema} onClick={open}>
        {t('Try it')}
      </Button>
      <Text size="sm" c="dimmed">
        {PROMISES[category]}
      </Text>
      <Modal
        opened={opened}
        onClose={close}
        title={t('Try it')}
        size="xl"
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        {schema && <Trial definition={standIn(form, name ?? form.tool)} schema={schema} category={category} />}
      </Modal>
    </Group>
  );
}

function Trial({
  definition,
  schema,
  category,
}: Pick<TryItProps, 'category'> & { definition: ToolForm; schema: InputSchema }): ReactNode {
  const [recordId, setRecordId] = useState('');
  const run = useMutation({
    mutationFn: (args: Record<string, unknown>) =>
      json(api.builder.try.$post({ json: { definition, args, recordId: recordId.trim() || undefined } })),
  });
  const { call, card } = run.data ?? {};
  const needsRecord =
    definition.record || definition.scope?.objects?.length || JSON.stringify(definition).includes(':record.id');
  return (
    <Stack>
      <Text size="sm" c="dimmed">
        {PROMISES[category]}
      </Text>
      {needsRecord && (
        <TextInput
          label={t('Id of the record on screen')}
          value={recordId}
          onChange={(event) => setRecordId(event.target.value)}
        />
      )}
      <SchemaForm
        schema={schema}
        submitLabel={category === 'read' ? t('Run') : t('Draw the card')}
        busy={run.isPending}
        onSubmit={run.mutate}
      />
      <Stack aria-live="polite">
        <Refusal error={run.error} />
        {call && <CallCard key={call.id} call={call} />}
        {card && <CardView card={card} />}
      </Stack>
    </Stack>
  );
}
