import { Badge, Button, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { Literal } from '../ui/record-text.tsx';
import { Notice } from '../ui/states.tsx';
import { RequestDialog } from './request-dialog.tsx';

type Replay = ReplyOf<'replayCalls'>;
type Replayed = Replay['calls'][number];

/** Stands before Save. It asks only when pressed, since a replay reads the org once for each call. */
export function ReplayButton({ definition, disabled }: { definition: object; disabled: boolean }): ReactNode {
  const replay = useMutation({
    mutationFn: () => json(api.replay.$post({ json: { definitions: [{ ...definition }] } })),
  });
  return (
    <>
      <Button variant="default" disabled={disabled} onClick={() => replay.mutate()}>
        {t('Replay recent calls')}
      </Button>
      <RequestDialog request={replay} size="64rem" title={t('Recent calls, with your changes')}>
        {replay.data && <Results {...replay.data} />}
      </RequestDialog>
    </>
  );
}

function Results({ calls, different, skipped }: Replay): ReactNode {
  const rows = calls.filter(({ saved, changed }) => saved !== changed);
  const verdict =
    calls.length === 0
      ? t('There is no recent call to replay.')
      : t('Calls that would go differently: {{different}} of {{total}}', { different, total: calls.length });
  return (
    <Stack>
      <Notice tone={different > 0 ? 'warning' : 'info'} title={verdict}>
        <span>{t('Each call is replayed as its own user. Nothing is sent or saved.')}</span>
        {skipped.signed_out > 0 && (
          <span>{t('Skipped, as their user is not signed in: {{number}}', { number: skipped.signed_out })}</span>
        )}
        {skipped.too_large > 0 && (
          <span>{t('Skipped, as they have too many rows: {{number}}', { number: skipped.too_large })}</span>
        )}
      </Notice>
      {rows.length > 0 && (
        <DataTable
          label={t('Recent calls, with your changes')}
          columns={columns()}
          rows={rows}
          keyOf={({ id }) => id}
        />
      )}
    </Stack>
  );
}

function columns(): Column<Replayed>[] {
  return [
    {
      heading: t('Call'),
      cell: ({ tool, agent, user, createdAt }) => (
        <>
          {tool}
          <Text size="xs" c="dimmed">
            {[user, agent, formatTime(createdAt)].join(' · ')}
          </Text>
        </>
      ),
    },
    { heading: t('As saved'), cell: ({ saved }) => <Outcome outcome={saved} /> },
    { heading: t('With your changes'), cell: ({ changed }) => <Outcome outcome={changed} /> },
    { heading: t('Details'), cell: (call) => <Details {...call} /> },
  ];
}

function Outcome({ outcome }: { outcome: Replayed['saved'] }): ReactNode {
  const [label, color] = {
    refused: [t('Refused'), 'red'],
    'second-person': [t('Held for a second person'), 'yellow'],
    held: [t('Held for approval'), 'yellow'],
    'let-through': [t('Let through'), 'green'],
  }[outcome];
  return (
    <Badge variant="dot" color={color} miw="max-content">
      {label}
    </Badge>
  );
}

function Details({ args, reason, code }: Replayed): ReactNode {
  return (
    <>
      <Literal>{reason ?? code ?? ''}</Literal>
      <Text size="xs" c="dimmed" lineClamp={3} style={{ overflowWrap: 'anywhere' }}>
        <Literal>{JSON.stringify(args)}</Literal>
      </Text>
    </>
  );
}
