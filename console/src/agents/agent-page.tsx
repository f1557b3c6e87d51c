import { Stack, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useBlocker, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink, TextLink } from '../ui/links.tsx';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { AccessEditor } from './access.tsx';
import { Basics } from './basics.tsx';
import { Budgets } from './budgets.tsx';
import { Ceilings } from './ceilings.tsx';
import { type Editing, fetchAgent, useDraft } from './draft.ts';
import { Incident } from './incident.tsx';
import { MissingTool } from './missing-tool.tsx';
import { Rules } from './rules.tsx';
import { SaveBar } from './save-bar.tsx';
import { ToolsPanel } from './tools-panel.tsx';
import { Untrusted } from './untrusted.tsx';
import { WorstCase } from './worst-case.tsx';

const TABS: Record<string, [label: string, parts: ((editing: Editing) => ReactNode)[]]> = {
  basics: [t('Basics'), [Basics]],
  tools: [t('Tools'), [ToolsPanel, Ceilings, MissingTool]],
  limits: [t('Access and budgets'), [AccessEditor, Budgets]],
  approvals: [t('Approval rules'), [Rules, Untrusted]],
  'worst-case': [t('Worst case'), [WorstCase]],
  incident: [t('Stop and undo'), [Incident]],
};

export function AgentPage(): ReactNode {
  const { name } = useParams({ from: '/agents/$name' });
  // An edit must begin from the newest version, so nothing is kept from an earlier visit.
  const query = useQuery({ queryKey: ['agent', name], queryFn: () => fetchAgent(name), gcTime: 0 });
  return (
    <Page
      title={inWords(name)}
      back={
        <TextLink to="/agents" size="sm">
          ← {t('Agents')}
        </TextLink>
      }
      actions={
        <ButtonLink
          variant="default"
          to="/chat/$agent"
          params={{ agent: name }}
          leftSection={<MessagesSquare size={16} />}
        >
          {t('Try it in chat')}
        </ButtonLink>
      }
    >
      <Loaded query={query}>{(version) => <Editor key={name} version={version} />}</Loaded>
    </Page>
  );
}

function Editor({ version }: { version: ReplyOf<'getDefinition'> }): ReactNode {
  const { assign, tab = assign ? 'tools' : 'basics' } = useSearch({ from: '/agents/$name' });
  const navigate = useNavigate({ from: '/agents/$name' });
  const draft = useDraft(version, assign);
  useBlocker({
    disabled: !draft.changed,
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname && !confirm(t('Leave without saving?')),
  });
  return (
    <>
      {draft.base.retired && (
        <Notice tone="warning" title={t('This agent is retired. Saving a change brings it back.')} />
      )}
      <Tabs
        keepMounted={false}
        value={tab in TABS ? tab : 'basics'}
        onChange={(chosen) => navigate({ search: { tab: chosen ?? undefined }, replace: true })}
      >
        <Tabs.List mb="lg">
          {Object.entries(TABS).map(([value, [label]]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(TABS).map(([value, [, parts]]) => (
          <Tabs.Panel key={value} value={value}>
            <Stack gap="lg">
              {[...parts.entries()].map(([at, Part]) => (
                <Part key={at} {...draft} />
              ))}
            </Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
      <SaveBar {...draft} />
    </>
  );
}
