import { Button, Group, Text, TextInput } from '@mantine/core';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Call, Card } from '../api/calls.ts';
import { api } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';

/** A request about a call, whose answer is that call or a new one. */
export type Send = () => Promise<{ json(): Promise<Call> }>;

export interface Act {
  send(request: Send): void;
  busy: boolean;
}

interface DecisionProps {
  id: string;
  card: Card;
  /** Whether the user is the one who asked for it. */
  own: boolean;
  /** With any row unticked, the card cannot be approved: it takes a new plan. */
  dropped: number[];
  act: Act;
}

export function Decision({ id, card, own, dropped, act: { send, busy } }: DecisionProps): ReactNode {
  const [reason, setReason] = useState<string>();
  const [routes, param] = [api.calls[':id'], { id }];
  const keep = [...card.changes.keys()].filter((at) => !dropped.includes(at));
  const needsAnother = own && Boolean(card.approvers?.length);
  const refusal = needsAnother ? t('Withdraw') : t('Deny');
  if (reason !== undefined) {
    return (
      <Group
        component="form"
        gap="xs"
        align="flex-end"
        onSubmit={(event) => {
          event.preventDefault();
          send(() => routes.deny.$post({ param, json: { reason: reason.trim() || undefined } }));
        }}
      >
        <TextInput
          autoFocus
          flex="1 1 16rem"
          label={t('Reason (optional)')}
          maxLength={2000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <Button type="submit" color="red" loading={busy}>
          {refusal}
        </Button>
        <Button variant="default" onClick={() => setReason(undefined)}>
          {t('Cancel')}
        </Button>
      </Group>
    );
  }
  return (
    <Group gap="xs">
      {dropped.length === 0 && !needsAnother && (
        <Button
          flex={{ base: 1, xs: 'none' }}
          color={card.effects.includes('delete') ? 'red' : 'pine'}
          leftSection={<Check size={16} />}
          loading={busy}
          onClick={() =>
            send(() =>
              routes.approve.$post({ param, json: { digest: card.digest, wait: !card.isImport && !card.undoes } }),
            )
          }
        >
          {t('Approve')}
        </Button>
      )}
      {dropped.length > 0 && (
        <Button
          variant="light"
          disabled={keep.length === 0}
          loading={busy}
          onClick={() => send(() => routes.revise.$post({ param, json: { keep } }))}
        >
          {t('Make a new plan with {{kept}} of {{total}}', { kept: keep.length, total: card.changes.length })}
        </Button>
      )}
      <Button flex={{ base: 1, xs: 'none' }} variant="default" disabled={busy} onClick={() => setReason('')}>
        {refusal}
      </Button>
      <Text size="xs" c="dimmed" ml="auto" visibleFrom="xs">
        {needsAnother
          ? t('It waits in the inbox of those who may approve it.')
          : t('Nothing is sent until you approve.')}
      </Text>
    </Group>
  );
}
