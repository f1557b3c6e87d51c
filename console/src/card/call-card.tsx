import { Button, Group, Progress, Text } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Call, isUnderWay, isUndoable, isWaiting } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';
import { Literal } from '../ui/record-text.tsx';
import { Failure, Notice, ProblemNotice } from '../ui/states.tsx';
import { CardView } from './card-view.tsx';
import { type Act, Decision, type Send } from './decision.tsx';
import { ResultText } from './result-text.tsx';
import { Settle } from './settle.tsx';
import { UndoButton } from './undo-button.tsx';

const RENEWABLE: Call['status'][] = ['stale', 'expired', 'cancelled', 'failed'];

interface CallCardProps {
  call: Call;
  /** Told of each new state of the call, and of any new call that the person makes from its card. */
  onChange?(call: Call): void;
}

/** A call with all that can be done about it. It follows a call that is being sent to its end. */
export function CallCard({ call: given, onChange }: CallCardProps): ReactNode {
  const client = useQueryClient();
  const { user } = useMe();
  const own = user.id === given.userId;
  const frame = useRef<HTMLDivElement>(null);
  const [dropped, setDropped] = useState<number[]>([]);
  const queryKey = ['call', given.id, given.status];
  const { data: call, refetch } = useQuery({
    queryKey,
    queryFn: () => json(api.calls[':id'].$get({ param: { id: given.id } })),
    initialData: given,
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => (state.data && isUnderWay(state.data) ? 700 : false),
  });
  const report = (changed: Call): void => {
    void client.invalidateQueries({ queryKey: ['calls'] });
    onChange?.(changed);
  };
  const reportNews = useEffectEvent((status: Call['status']) => status !== given.status && report(call));
  useEffect(() => void reportNews(call.status), [call.status]);
  const action = useMutation({
    mutationFn: (send: Send) => json(send()),
    async onSuccess(result) {
      // The button that had the focus is about to go.
      frame.current?.focus({ preventScroll: true });
      if (result.id === call.id) return client.setQueryData(queryKey, result);
      report(result);
      return refetch();
    },
    onError: () => refetch(),
  });
  const act: Act = { send: action.mutate, busy: action.isPending };

  const { card, status, error } = call;
  if (call.replacedBy) return <Replaced by={call.replacedBy} />;
  if (!card) return error ? <ProblemNotice problem={error} /> : <ResultText text={call.text} />;
  const narrowable = status === 'pending' && own && !card.isImport && !card.undoes;
  return (
    <div ref={frame} tabIndex={-1} style={{ outline: 'none' }}>
      <CardView
        card={card}
        status={status}
        unticked={narrowable ? { positions: dropped, onChange: setDropped } : undefined}
      >
        <Outcome call={call} />
        {(card.isImport || (card.undoes && card.changes.length > 1)) && <Downloads call={call} />}
        <Failure error={action.error} />
        {status === 'pending' && (own || card.approvers) && (
          <Decision id={call.id} card={card} own={own} dropped={dropped} act={act} />
        )}
        {status === 'approved' && own && card.approvers && (
          <Group>
            <Button
              variant="default"
              loading={act.busy}
              onClick={() => act.send(() => api.calls[':id'].deny.$post({ param: { id: call.id }, json: {} }))}
            >
              {t('Withdraw')}
            </Button>
          </Group>
        )}
        {isUndoable(call) && (own || user.admin) && (
          <Group>
            <UndoButton target={{ callId: call.id }} label={t('Undo')} />
          </Group>
        )}
        {status === 'unknown' && <Settle id={call.id} card={card} act={act} />}
        {RENEWABLE.includes(status) && own && !card.undoes && (
          <Group>
            <Button
              variant="default"
              loading={act.busy}
              onClick={() => act.send(() => api.calls[':id'].renew.$post({ param: { id: call.id } }))}
            >
              {t('Draw a fresh card')}
            </Button>
          </Group>
        )}
      </CardView>
    </div>
  );
}

function Replaced({ by }: { by: string }): ReactNode {
  return (
    <Text size="sm" c="dimmed">
      {t('This plan was not sent.')}{' '}
      <TextLink inherit underline="always" to="/approvals/$id" params={{ id: by }}>
        {t('A new one took its place.')}
      </TextLink>
    </Text>
  );
}

function Outcome({ call }: { call: Call }): ReactNode {
  const { status, progress, error, text, card } = call;
  if (isUnderWay(call)) {
    return (
      <>
        <Progress value={progress ? (100 * progress.done) / progress.total : 0} animated aria-label={t('Sending')} />
        <Text size="sm" c="dimmed">
          {progress && t('{{done}} of {{total}} sent.', { ...progress })} {t('It goes on if you leave this page.')}
        </Text>
      </>
    );
  }
  // The first line names the call and its outcome, as the card's head does.
  const particulars = text.split('\n').slice(1).join('\n');
  const heading = { partial: t('Only some of it was applied'), failed: t('Nothing was changed') };
  switch (status) {
    case 'pending':
    case 'unknown':
      return null;
    case 'succeeded':
      return particulars && (card?.isImport || card?.undoes || card?.changes.length === 0) ? (
        <ResultText text={particulars} />
      ) : null;
    case 'partial':
    case 'failed':
      return (
        <Notice tone="danger" title={heading[status]}>
          <Literal>{particulars || (error?.message ?? text)}</Literal>
        </Notice>
      );
    default:
      return (
        <Text size="sm" c="dimmed">
          {t('Nothing was sent.')} <Literal>{error?.message ?? ''}</Literal>
        </Text>
      );
  }
}

function Downloads({ call }: { call: Call }): ReactNode {
  const sent = call.progress !== undefined && !isWaiting(call);
  const rejects = call.card?.isImport && (call.card.counts.rejected || (sent && call.status !== 'succeeded'));
  const files = [
    sent ? ['report', t('Report of every row')] : ['plan', t('Dry run of every row')],
    ...(rejects && call.card?.isImport ? [['rejected', t('Rows to fix')]] : []),
  ];
  return (
    <Group gap="xs">
      {files.map(([kind, label]) => (
        <Button
          key={kind}
          component="a"
          download
          href={`/api/calls/${call.id}/downloads/${kind}`}
          variant="default"
          size="xs"
          leftSection={<Download size={14} />}
        >
          {label}
        </Button>
      ))}
    </Group>
  );
}
