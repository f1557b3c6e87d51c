import { Button, Group, Modal, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json } from '../api/client.ts';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { Loaded, Notice } from '../ui/states.tsx';
import { DefinitionDiff } from './definition-diff.tsx';
import { useDeploy } from './deploy.tsx';
import { Refusal } from './findings.tsx';
import { refreshDefinitions, type Version } from './queries.ts';

export function Versions({ newest, dirty }: { newest: Version; dirty: boolean }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const history = useQuery({
    queryKey: ['builder', 'versions', newest.name, newest.version],
    queryFn: () =>
      json(api.definitions[':type'][':name'].versions.$get({ param: { type: 'tool', name: newest.name } })),
    enabled: opened,
  });
  return (
    <>
      <Button variant="default" leftSection={<History size={16} />} onClick={open}>
        {t('Versions')}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={t('Versions')}
        size="xl"
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        <Loaded query={history}>
          {(all) => <Comparison all={all} newest={newest} dirty={dirty} onRestored={close} />}
        </Loaded>
      </Modal>
    </>
  );
}

interface ComparisonProps {
  all: Version[];
  newest: Version;
  dirty: boolean;
  onRestored(): void;
}

function Comparison({ all, newest, dirty, onRestored }: ComparisonProps): ReactNode {
  const { name } = newest;
  const [from, setFrom] = useState(Math.max(1, newest.version - 1));
  const [to, setTo] = useState(newest.version);
  const deploy = useDeploy();
  const restore = useMutation({
    async mutationFn() {
      const body = { version: from, baseVersion: newest.version };
      await api.definitions[':type'][':name'].restore.$post({ param: { type: 'tool', name }, json: body });
      deploy.mutate([name]);
      onRestored();
    },
    onSettled: refreshDefinitions,
  });
  const data = all.map(({ version, savedAt, retired }) => ({
    value: String(version),
    label: [t('Version {{version}}', { version }), formatTime(savedAt), ...(retired ? [t('Retired')] : [])].join(' · '),
  }));
  const [before, after] = [from, to].map((wanted) =>
    all.find(({ version, retired }) => version === wanted && !retired),
  );
  return (
    <Stack>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NativeSelect
          label={t('Compare')}
          data={data}
          value={from}
          onChange={(event) => setFrom(Number(event.target.value))}
        />
        <NativeSelect
          label={t('With')}
          data={data}
          value={to}
          onChange={(event) => setTo(Number(event.target.value))}
        />
      </SimpleGrid>
      <DefinitionDiff before={before?.definition} after={after?.definition} />
      <Refusal error={restore.error} />
      {dirty && <Notice>{t('Save or discard your changes first.')}</Notice>}
      <Group>
        <Button
          disabled={dirty || !before || from === newest.version}
          loading={restore.isPending}
          onClick={() => restore.mutate()}
        >
          {t('Restore version {{version}}', { version: from })}
        </Button>
        <Text size="sm" c="dimmed">
          {t('It is saved as a new version, so nothing is lost.')}
        </Text>
      </Group>
    </Stack>
  );
}
