import { Badge, Box, Group, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useParams, useSearch } from '@tanstack/react-router';
import { Crosshair, History, ListTree, Lock, MessagesSquare, Plus, Wrench } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { myAgentsQuery } from '../api/agents.ts';
import { isUndoable } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink } from '../ui/links.tsx';
import { inWords } from '../ui/names.ts';
import { RecordLink } from '../ui/record-text.tsx';
import { Empty, Failure, Loaded, Loading } from '../ui/states.tsx';
import classes from './chat.module.css';
import { NoModel } from './no-model.tsx';
import { Thread } from './thread.tsx';
import { useConversation } from './use-conversation.ts';

const ToolForms = lazy(async () => ({ default: (await import('./tool-forms.tsx')).ToolForms }));

const UndoButton = lazy(async () => ({ default: (await import('../card/undo-button.tsx')).UndoButton }));

const quiet = { variant: 'default', size: 'xs' } as const;

export function ChatPage(): ReactNode {
  const { agent: name } = useParams({ from: '/chat/$agent' });
  const search = useSearch({ from: '/chat/$agent' });
  const me = useMe();
  const agents = useQuery(myAgentsQuery);
  const conversation = useConversation({ agent: name, recordId: search.record, id: search.conversation });
  // A conversation keeps the record that it began with, whatever the address says.
  const recordId = conversation.header ? conversation.header.recordId : search.record;
  const subject = { agent: name, recordId, id: search.conversation };
  const agent = agents.data?.find((each) => each.name === name);
  const hasModel = Boolean(agent?.model ?? me.model);
  const byHand = search.view === 'tools' || (!hasModel && !subject.id);
  const here = { to: '/chat/$agent', params: { agent: name }, ...quiet } as const;
  useDocumentTitle(`${conversation.header?.title ?? inWords(name)} · Reins`);
  return (
    <div className={classes.frame}>
      <div className={classes.head}>
        <Title order={1} size="h2">
          {inWords(name)}
        </Title>
        {recordId && <ContextRecord id={recordId} />}
        <Group gap={6} ml="auto" className={classes.actions}>
          {subject.id && conversation.items?.some((item) => item.type === 'call' && isUndoable(item.call)) && (
            <Suspense>
              <UndoButton target={{ conversationId: subject.id }} label={t('Undo all')} />
            </Suspense>
          )}
          {hasModel && (
            <ButtonLink
              {...here}
              search={{ ...search, view: byHand ? undefined : 'tools' }}
              leftSection={byHand ? <MessagesSquare size={14} /> : <Wrench size={14} />}
            >
              {byHand ? t('Chat') : t('Tools')}
            </ButtonLink>
          )}
          {subject.id && me.user.admin && (
            <ButtonLink {...quiet} to="/debugger/$id" params={{ id: subject.id }} leftSection={<ListTree size={14} />}>
              {t('Debug')}
            </ButtonLink>
          )}
          <ButtonLink {...quiet} to="/chat" leftSection={<History size={14} />}>
            {t('History')}
          </ButtonLink>
          {subject.id && (
            <ButtonLink {...here} search={{ record: recordId }} leftSection={<Plus size={14} />}>
              {t('New chat')}
            </ButtonLink>
          )}
        </Group>
      </div>
      <Loaded query={agents}>
        {() => {
          if (!agent && !subject.id) {
            return (
              <Empty icon={Lock} title={t('You have no agent of this name')}>
                {t('An admin creates agents, and chooses who may use each.')}
              </Empty>
            );
          }
          if (!byHand) return <Thread subject={subject} conversation={conversation} tools={agent?.tools ?? []} />;
          return (
            <div className={classes.scroller}>
              <Stack gap="lg" maw="66rem" mx="auto" p={{ base: 16, sm: 28 }}>
                {!hasModel && <NoModel />}
                <Suspense fallback={<Loading />}>
                  <ToolForms key={name} subject={subject} order={agent?.tools ?? []} />
                </Suspense>
              </Stack>
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}

function ContextRecord({ id }: { id: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['record', id],
    queryFn: () => json(api.records[':id'].$get({ param: { id: encodeURIComponent(id) } })),
  });
  if (error) {
    return (
      <Box w="100%" style={{ order: 1 }}>
        <Failure error={error} />
      </Box>
    );
  }
  return (
    data && (
      <Badge size="lg" className={classes.record} fw={500} leftSection={<Crosshair size={13} />}>
        {data.objectLabel}: <RecordLink id={id}>{data.name}</RecordLink>
      </Badge>
    )
  );
}
