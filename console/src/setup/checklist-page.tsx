import { Box, Group, Paper, Progress, Text, ThemeIcon, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink } from '../ui/links.tsx';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';

interface Step {
  title: string;
  text: string;
  done: boolean;
  link?: { to: '/settings' | '/tools/new' | '/agents' | '/chat'; label: string };
}

interface Progression {
  definitions: ReplyOf<'listDefinitions'>;
  called: boolean;
}

async function readProgression(): Promise<Progression> {
  const [definitions, calls] = await Promise.all([
    json(api.definitions.$get({ query: {} })),
    json(api.audit.$get({ query: { type: 'call.succeeded', limit: '1' } })),
  ]);
  return { definitions, called: calls.length > 0 };
}

function stepsOf({ user, model }: ReplyOf<'getMe'>, { definitions, called }: Progression): Step[] {
  return [
    { title: t('Connect your org'), text: t('You are signed in to {{org}}.', { org: user.org.name }), done: true },
    {
      title: t('Choose a model'),
      text: model ?? t('Chat and the generator need one. MCP clients bring their own.'),
      done: Boolean(model),
      link: { to: '/settings', label: t('Set up the model') },
    },
    {
      title: t('Build your first tool'),
      text: t('A saved query is a good start. It only reads.'),
      done: definitions.some(({ definition }) => 'tool' in definition && definition.kind !== 'built-in'),
      link: { to: '/tools/new', label: t('Build a tool') },
    },
    {
      title: t('Give it to an agent'),
      text: t('An agent has only the tools that you give it.'),
      done: definitions.some(({ definition }) => 'agent' in definition && definition.tools?.length),
      link: { to: '/agents', label: t('Go to agents') },
    },
    {
      title: t('Make the first call'),
      text: t('Ask the agent something, then follow the call in the debugger.'),
      done: called,
      link: { to: '/chat', label: t('Try it in chat') },
    },
  ];
}

export function ChecklistPage(): ReactNode {
  const me = useMe();
  const query = useQuery({ queryKey: ['first-run'], queryFn: readProgression });
  return (
    <Page title={t('Get started')} lead={t('Five steps from an empty org to an agent at work.')} width="narrow">
      <Loaded query={query}>{(progression) => <Checklist steps={stepsOf(me, progression)} />}</Loaded>
    </Page>
  );
}

function Checklist({ steps }: { steps: Step[] }): ReactNode {
  const count = steps.filter(({ done }) => done).length;
  const summary = t('{{count}} of {{total}} done', { count, total: steps.length });
  const next = steps.find(({ done }) => !done);
  return (
    <Paper withBorder>
      <Group p="lg">
        <Text size="sm" fw={600}>
          {summary}
        </Text>
        <Progress flex={1} value={(count * 100) / steps.length} aria-label={summary} />
      </Group>
      <Box component="ol" m={0} p={0}>
        {steps.map((step, at) => (
          <Group component="li" key={step.title} p="lg" style={{ borderTop: '1px solid var(--line)' }}>
            <ThemeIcon radius="xl" size={30} fz="sm" fw={600} variant={step.done ? 'filled' : 'default'}>
              {step.done ? <Check size={16} role="img" aria-label={t('Done')} /> : at + 1}
            </ThemeIcon>
            <Box flex="1 1 14rem" miw={0}>
              <Title order={2} size="h3">
                {step.title}
              </Title>
              <Text size="sm" c="dimmed">
                {step.text}
              </Text>
            </Box>
            {step.link && (
              <ButtonLink to={step.link.to} variant={step === next ? 'filled' : 'default'}>
                {step.link.label}
              </ButtonLink>
            )}
          </Group>
        ))}
      </Box>
    </Paper>
  );
}
