import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { useUsers } from '../api/users.ts';
import { formatNumber, formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { SaveCaseButton } from '../replay/save-case-button.tsx';
import { TextLink } from '../ui/links.tsx';
import { dollars, duration } from '../ui/measures.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Figures, Panel } from '../ui/panel.tsx';
import { Loaded } from '../ui/states.tsx';
import { type Entry, EntrySteps } from './steps.tsx';

export function TimelinePage(): ReactNode {
  const { id } = useParams({ from: '/debugger/$id' });
  const { nameOf } = useUsers();
  const query = useQuery({
    queryKey: ['debugger', 'timeline', id],
    queryFn: () => json(api.conversations[':id'].timeline.$get({ param: { id } })),
    refetchInterval: ({ state }) => state.data?.conversation.status === 'running' && 2000,
  });
  const about = query.data?.conversation;
  return (
    <Page
      title={about?.title || t('Conversation')}
      lead={
        about &&
        [inWords(about.agent), nameOf(about.userId), formatTime(about.createdAt), about.recordId]
          .filter(Boolean)
          .join(' · ')
      }
      actions={about && <SaveCaseButton conversationId={id} />}
      back={
        <TextLink to="/debugger" size="sm">
          ← {t('Conversation Debugger')}
        </TextLink>
      }
    >
      <Loaded query={query}>
        {(timeline) => {
          const { requests, modelMs, usage, cost } = timeline.totals;
          return (
            <>
              <Figures
                figures={[
                  [t('Model requests'), formatNumber(requests)],
                  [t('Calls'), formatNumber(Object.keys(timeline.calls).length)],
                  [t('Model time'), duration(modelMs)],
                  [t('Tokens in'), formatNumber(usage.input)],
                  [t('Tokens out'), formatNumber(usage.output)],
                  [t('Cost'), dollars(cost)],
                ]}
              />
              {[...turnsOf(timeline.entries).entries()].map(([at, entries]) => (
                <Panel key={at} title={t('Turn {{number}}', { number: at + 1 })}>
                  <div>
                    {entries.map((entry) => (
                      <EntrySteps key={entry.position} entry={entry} timeline={timeline} />
                    ))}
                  </div>
                </Panel>
              ))}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

/** Each of the user's messages begins a turn. */
function turnsOf(entries: Entry[]): Entry[][] {
  const turns: Entry[][] = [];
  for (const entry of entries) {
    if (entry.type === 'message' || turns.length === 0) turns.push([]);
    turns.at(-1)?.push(entry);
  }
  return turns;
}
