import { Button, Group, TextInput } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { OctagonPause, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json } from '../api/client.ts';
import { plural, t } from '../i18n/i18n.ts';
import { Panel } from '../ui/panel.tsx';
import { Failure, Notice } from '../ui/states.tsx';
import type { Editing } from './draft.ts';

export function Incident({ agent: { agent } }: Editing): ReactNode {
  const [client, navigate] = [useQueryClient(), useNavigate()];
  const [from, setFrom] = useState('');
  const [to, setTo] = useState('');
  const stop = useMutation({
    mutationFn: () => json(api.stop.$post({ json: { scope: 'agent', target: agent } })),
    onSuccess: () => client.invalidateQueries({ queryKey: ['stops'] }),
  });
  const undo = useMutation({
    mutationFn: () =>
      json(
        api.undo.$post({
          json: { agent, from: new Date(from).toISOString(), ...(to && { to: new Date(to).toISOString() }) },
        }),
      ),
    onSuccess: ({ id }) => navigate({ to: '/approvals/$id', params: { id } }),
  });
  const left = stop.data?.sending.length ?? 0;
  return (
    <>
      <Panel
        title={t('Stop this agent')}
        lead={t('New calls are refused and approved ones are cancelled. Cards that wait for approval keep waiting.')}
      >
        <Button
          color="red"
          mr="auto"
          leftSection={<OctagonPause size={16} />}
          loading={stop.isPending}
          onClick={() => stop.mutate()}
        >
          {t('Stop this agent')}
        </Button>
        <Failure error={stop.error} />
        {left > 0 && (
          <Notice tone="warning">
            {plural(
              left,
              '{{count}} call had already left, and may still land.',
              '{{count}} calls had already left, and may still land.',
            )}
          </Notice>
        )}
      </Panel>
      <Panel
        title={t('Undo what it did')}
        lead={t(
          'You get a card to approve first. It says what cannot be reversed, and works while the agent is stopped.',
        )}
      >
        <Group align="flex-end">
          <TextInput
            type="datetime-local"
            label={t('From')}
            value={from}
            onChange={(event) => setFrom(event.target.value)}
          />
          <TextInput
            type="datetime-local"
            label={t('Until (blank is now)')}
            value={to}
            onChange={(event) => setTo(event.target.value)}
          />
          <Button
            variant="default"
            leftSection={<Undo2 size={16} />}
            disabled={!from}
            loading={undo.isPending}
            onClick={() => undo.mutate()}
          >
            {t('Prepare the undo')}
          </Button>
        </Group>
        <Failure error={undo.error} />
      </Panel>
    </>
  );
}
