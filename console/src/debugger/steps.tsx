import { Badge, Group, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CircleAlert, Info, ListChecks, type LucideIcon, Sparkles, User, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { StatusBadge } from '../card/status.tsx';
import { t } from '../i18n/i18n.ts';
import { CodeBlock, Copy } from '../ui/code-block.tsx';
import { dollars, duration } from '../ui/measures.ts';
import { Literal } from '../ui/record-text.tsx';
import { Loaded } from '../ui/states.tsx';
import { CallDetail } from './call-detail.tsx';
import classes from './debugger.module.css';
import { Fold } from './fold.tsx';

type Timeline = ReplyOf<'getTimeline'>;
export type Entry = Timeline['entries'][number];

export function EntrySteps({ entry, timeline }: { entry: Entry; timeline: Timeline }): ReactNode {
  const request = (
    <Fold label={t('The exact request')}>
      <Request id={timeline.conversation.id} position={entry.position} />
    </Fold>
  );
  switch (entry.type) {
    case 'message':
      return <Step icon={User} title={t('User')} facts={entry.files.map(({ name }) => name)} text={entry.text} />;
    case 'setup':
      return <Offer {...entry} />;
    case 'reply':
      return (
        <Step icon={Sparkles} title={t('Model')} facts={factsOf(entry)} text={wordsOf(entry)}>
          {request}
        </Step>
      );
    case 'failed-request':
      return (
        <Step
          icon={CircleAlert}
          title={t('The model did not answer')}
          facts={[duration(entry.request.ms)]}
          text={entry.problem.message}
        >
          {request}
        </Step>
      );
    case 'notice':
      return <Step icon={Info} title="Reins" text={entry.text} />;
    case 'failure':
      return <Step icon={CircleAlert} title={t('Something went wrong')} text={entry.problem.message} />;
    default:
      return entry.results.map(({ id, tool, callId, status, text }) => {
        const call = timeline.calls[callId];
        const title = entry.type === 'outcomes' ? t('Outcome of {{tool}}', { tool }) : tool;
        return (
          <Step
            key={id}
            icon={Wrench}
            title={title}
            badge={<StatusBadge status={call?.status ?? status} />}
            facts={call && [duration(call.ms)]}
          >
            {call && <CallDetail call={call} told={text} />}
          </Step>
        );
      });
  }
}

function factsOf({ model, request, usage, cost }: Extract<Entry, { type: 'reply' }>): string[] {
  return [
    model.name,
    duration(request.ms),
    ...(usage ? [t('{{input}} tokens in ({{cacheRead}} cached), {{output}} out', { ...usage })] : []),
    ...(cost === undefined ? [] : [dollars(cost)]),
  ];
}

function wordsOf({ parts }: Extract<Entry, { type: 'reply' }>): string {
  const said = parts.filter(({ type }) => type !== 'reasoning');
  return said
    .map((part) => (part.type === 'tool' ? t('Asks for {{tool}}.', { tool: part.tool }) : part.text))
    .join('\n');
}

interface StepProps {
  icon: LucideIcon;
  title: string;
  badge?: ReactNode;
  facts?: string[] | undefined;
  text?: string;
  children?: ReactNode;
}

function Step({ icon: Icon, title, badge, facts = [], text, children }: StepProps): ReactNode {
  return (
    <section className={classes.step} aria-label={title}>
      <span className={classes.bullet}>
        <Icon size={15} />
      </span>
      <Group gap="xs" mb={4}>
        <Title order={3} size="h4">
          {title}
        </Title>
        {badge}
        <Text size="xs" c="dimmed" ml={{ sm: 'auto' }}>
          {facts.join(' · ')}
        </Text>
      </Group>
      {text && (
        <Text size="sm" mb={4}>
          <Literal>{text}</Literal>
        </Text>
      )}
      {children}
    </section>
  );
}

function Offer({ tools, findable, withheld, system, agentVersion }: Extract<Entry, { type: 'setup' }>): ReactNode {
  return (
    <Step icon={ListChecks} title={t('Tools offered')} facts={[t('Version {{version}}', { version: agentVersion })]}>
      <Group gap={6} my={6}>
        {tools.map(({ name }) => (
          <Badge key={name} color="gray">
            {name}
          </Badge>
        ))}
      </Group>
      {findable.length > 0 && <Text size="sm">{`${t('Found on demand')}: ${findable.join(', ')}`}</Text>}
      {withheld.map(({ tool, reason }) => (
        <Text key={tool} size="sm">
          <b>{t('Withheld: {{tool}}.', { tool })}</b> {reason.message}
        </Text>
      ))}
      <Fold label={t('Prompt')}>
        <CodeBlock value={system} />
      </Fold>
    </Step>
  );
}

function Request({ id, position }: { id: string; position: number }): ReactNode {
  const query = useQuery({
    queryKey: ['debugger', 'request', id, position],
    queryFn: () =>
      json(api.conversations[':id'].requests[':position'].$get({ param: { id, position: String(position) } })),
  });
  return (
    <Loaded query={query}>
      {({ body, exact }) => (
        <>
          <CodeBlock value={body && JSON.parse(body)} />
          <Group justify="space-between">
            <Text size="xs" c={exact ? 'dimmed' : 'var(--danger)'}>
              {exact
                ? t('Its hash matches the body that was sent.')
                : t('Rebuilt from the log. It differs from the body that was sent.')}
            </Text>
            <Copy text={body} />
          </Group>
        </>
      )}
    </Loaded>
  );
}
