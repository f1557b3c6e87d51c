import { Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { useUsers } from '../api/users.ts';
import { StatusBadge } from '../card/status.tsx';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';
import { CHANNEL_NAMES, duration } from '../ui/measures.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Loaded } from '../ui/states.tsx';
import { CallDetail } from './call-detail.tsx';

export function CallPage(): ReactNode {
  const { id } = useParams({ from: '/debugger/calls/$id' });
  const { nameOf } = useUsers();
  const query = useQuery({
    queryKey: ['calls', 'one', id],
    queryFn: () => json(api.calls[':id'].$get({ param: { id } })),
  });
  const back = (
    <TextLink to="/debugger" search={{ show: 'calls' }} size="sm">
      ← {t('Calls')}
    </TextLink>
  );
  return (
    <Page title={t('Call')} back={back}>
      <Loaded query={query}>
        {(call) => (
          <Panel
            title={call.tool}
            lead={[
              inWords(call.agent),
              CHANNEL_NAMES[call.channel],
              nameOf(call.userId),
              formatTime(call.createdAt),
              duration(call.ms),
            ].join(' · ')}
            end={<StatusBadge status={call.status} />}
          >
            <div>
              <CallDetail call={call} open />
            </div>
            <Group>
              {call.channel === 'chat' && call.conversationId && (
                <TextLink size="sm" to="/debugger/$id" params={{ id: call.conversationId }}>
                  {t('Open the conversation')}
                </TextLink>
              )}
              <TextLink size="sm" to="/audit" search={{ callId: id }}>
                {t('See it in the audit')}
              </TextLink>
            </Group>
          </Panel>
        )}
      </Loaded>
    </Page>
  );
}
