import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Call, inboxQuery, recentActionsQuery } from '../api/calls.ts';
import { CallCard } from '../card/call-card.tsx';
import { CallList } from '../card/call-list.tsx';
import { t } from '../i18n/i18n.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Origin } from './origin.tsx';

export function InboxPage(): ReactNode {
  const inbox = useQuery(inboxQuery);
  const recent = useQuery(recentActionsQuery);
  // A card that is decided here stays in its place, and new ones join at the end, so that no button moves under a finger.
  const [handled, setHandled] = useState<Call[]>([]);
  const shown = new Map([...handled, ...(inbox.data ?? [])].map((call) => [call.id, call]));
  const calls = [...shown.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  return (
    <Page
      title={t('Approvals')}
      lead={t('Changes that agents propose wait here, whichever app they came from.')}
      width="narrow"
    >
      <Loaded query={inbox}>
        {() =>
          calls.length === 0 ? (
            <Empty icon={CheckCheck} title={t('Nothing is waiting for you')}>
              {t('When an agent wants to change something, its card appears here.')}
            </Empty>
          ) : (
            calls.map((call) => (
              <div key={call.id}>
                <Origin call={call} />
                <CallCard call={call} onChange={(changed) => setHandled((earlier) => [...earlier, changed])} />
              </div>
            ))
          )
        }
      </Loaded>
      <CallList title={t('Earlier')} calls={recent.data?.filter(({ id }) => !shown.has(id))} />
    </Page>
  );
}
