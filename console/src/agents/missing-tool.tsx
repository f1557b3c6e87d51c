import { Button, NativeSelect, Select, SimpleGrid, TextInput } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Call } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { useUsers } from '../api/users.ts';
import { t } from '../i18n/i18n.ts';
import { CHANNEL_NAMES } from '../ui/measures.ts';
import { Panel } from '../ui/panel.tsx';
import { Failure, Notice } from '../ui/states.tsx';
import { type Editing, toolsQuery } from './draft.ts';

const STANDINGS = {
  offered: t('The model is offered this tool'),
  findable: t('The model gets this tool only by searching for it'),
  missing: t('The tool is withheld'),
  unknown: t('This cannot be known until that user signs in to Reins again'),
};

export function MissingTool({ agent: { agent } }: Editing): ReactNode {
  const { data: tools = [] } = useQuery(toolsQuery);
  const [asked, setAsked] = useState({
    tool: '',
    userId: useMe().user.id,
    channel: 'chat' as Call['channel'],
    recordId: '',
  });
  const explain = useMutation({
    mutationFn: () =>
      json(
        api.agents[':agent'].explain.$post({
          param: { agent },
          json: { ...asked, recordId: asked.recordId || undefined },
        }),
      ),
  });
  const ask = (keys: Partial<typeof asked>): void => {
    explain.reset();
    setAsked({ ...asked, ...keys });
  };
  const { standing, reason } = explain.data ?? {};
  return (
    <Panel
      title={t('Why is a tool missing?')}
      lead={t("This checks the saved agent with that user's own sign-in, and is noted in the audit.")}
    >
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }}>
        <Select
          searchable
          label={t('Tool')}
          data={tools.map(({ name }) => name)}
          value={asked.tool || null}
          onChange={(tool) => ask({ tool: tool ?? '' })}
        />
        <Select
          searchable
          label={t('User')}
          data={useUsers().choices}
          value={asked.userId}
          onChange={(userId) => userId && ask({ userId })}
        />
        <NativeSelect
          label={t('Channel')}
          data={Object.entries(CHANNEL_NAMES).map(([value, label]) => ({ value, label }))}
          value={asked.channel}
          onChange={(event) => ask({ channel: event.target.value as Call['channel'] })}
        />
        <TextInput
          label={t('Record id')}
          value={asked.recordId}
          onChange={(event) => ask({ recordId: event.target.value.trim() })}
        />
      </SimpleGrid>
      <Button
        variant="default"
        mr="auto"
        disabled={!asked.tool}
        loading={explain.isPending}
        onClick={() => explain.mutate()}
      >
        {t('Explain')}
      </Button>
      <Failure error={explain.error} />
      <div role="status" style={{ display: 'contents' }}>
        {standing && (
          <Notice tone={standing === 'offered' ? 'info' : 'warning'} title={STANDINGS[standing]}>
            {reason?.message}
          </Notice>
        )}
      </div>
    </Panel>
  );
}
