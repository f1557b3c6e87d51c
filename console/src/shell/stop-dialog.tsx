import { Autocomplete, Button, Group, Modal, SegmentedControl, Stack, Text, TextInput } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { myAgentsQuery } from '../api/agents.ts';
import { api, json, type ReplyOf } from '../api/client.ts';
import { plural, t } from '../i18n/i18n.ts';
import { Failure, Notice } from '../ui/states.tsx';

type Scope = ReplyOf<'listStops'>[number]['scope'];

const SCOPES: Record<Scope, string> = { all: t('Everything'), agent: t('Agent'), tool: t('Tool'), user: t('User') };

export function StopDialog({ onClose }: { onClose(): void }): ReactNode {
  const client = useQueryClient();
  const [scope, setScope] = useState<Scope>('all');
  const [target, setTarget] = useState('');
  const [reason, setReason] = useState('');
  const { data: agents = [] } = useQuery(myAgentsQuery);
  const names = {
    all: [],
    user: [],
    agent: agents.map(({ name }) => name),
    tool: agents.flatMap(({ tools }) => tools),
  };
  const stop = useMutation({
    mutationFn: () =>
      json(
        api.stop.$post({
          json: { scope, target: scope === 'all' ? undefined : target.trim(), reason: reason || undefined },
        }),
      ),
    onSuccess({ sending, cancelled }) {
      void client.invalidateQueries();
      if (sending.length + cancelled.length === 0) onClose();
    },
  });
  return (
    <Modal opened onClose={onClose} title={t('Stop calls now')} closeButtonProps={{ 'aria-label': t('Close') }}>
      {stop.data ? (
        <Stack>
          <Notice tone="warning" title={t('The stop is in force')}>
            <span>
              {plural(
                stop.data.cancelled.length,
                '{{count}} approved call was cancelled.',
                '{{count}} approved calls were cancelled.',
              )}
            </span>
            <span>
              {plural(
                stop.data.sending.length,
                '{{count}} call had already left, and may still land.',
                '{{count}} calls had already left, and may still land.',
              )}
            </span>
          </Notice>
          <Button onClick={onClose}>{t('Close')}</Button>
        </Stack>
      ) : (
        <Stack
          component="form"
          onSubmit={(event) => {
            event.preventDefault();
            stop.mutate();
          }}
        >
          <Text size="sm" c="dimmed">
            {t('New calls are refused and approved ones are cancelled. Cards that wait for approval keep waiting.')}
          </Text>
          <SegmentedControl
            aria-label={t('What to stop')}
            value={scope}
            onChange={(value) => {
              setScope(value as Scope);
              setTarget('');
            }}
            data={Object.entries(SCOPES).map(([value, label]) => ({ value, label }))}
          />
          {scope !== 'all' && (
            <Autocomplete
              required
              label={scope === 'user' ? t('Username or id') : t('Name')}
              data={[...new Set(names[scope])]}
              value={target}
              onChange={setTarget}
            />
          )}
          <TextInput
            data-autofocus
            label={t('Reason (optional)')}
            maxLength={500}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
          <Failure error={stop.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t('Cancel')}
            </Button>
            <Button type="submit" color="red" loading={stop.isPending}>
              {scope === 'all' ? t('Stop everything') : t('Stop')}
            </Button>
          </Group>
        </Stack>
      )}
    </Modal>
  );
}
