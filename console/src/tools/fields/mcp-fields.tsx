import { Anchor, Button, Group, NativeSelect, NumberInput, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../../api/client.ts';
import { t } from '../../i18n/i18n.ts';
import { Failure, Notice } from '../../ui/states.tsx';
import { DefinitionDiff } from '../definition-diff.tsx';
import { useDeploy } from '../deploy.tsx';
import { Refusal } from '../findings.tsx';
import { numberIn } from '../form.ts';
import { refreshDefinitions } from '../queries.ts';
import type { FieldsProps } from './fields.ts';
import { EffectsPicker } from './pickers.tsx';
import { RegisterServer } from './register-server.tsx';

type ServerTool = ReplyOf<'listServerTools'>[number];

export function McpFields({ form, change, name }: FieldsProps): ReactNode {
  const { server = '', pinned } = form;
  const servers = useQuery({ queryKey: ['builder', 'servers'], queryFn: () => json(api.servers.$get()) });
  const listing = useQuery({
    queryKey: ['builder', 'listing', server],
    queryFn: () => json(api.servers[':server'].listing.$post({ param: { server } })),
    enabled: server !== '',
  });
  const tools = listing.data ?? [];
  const choices = (names: string[], chosen = ''): (string | { value: string; label: string })[] => [
    { value: '', label: t('Choose one') },
    ...new Set([...names, chosen].filter(Boolean)),
  ];
  const chooseServer = (chosen: string): void => change({ server: chosen || undefined, pinned: undefined });
  const pick = (chosen: string): void => {
    const current = tools.find((tool) => tool.name === chosen)?.current;
    const tool = form.tool ?? `${server}_${chosen}`.replace(/[^\w-]/g, '_').slice(0, 48);
    change({
      pinned: current,
      ...(current && { tool, description: form.description ?? (current.description.slice(0, 1024) || undefined) }),
    });
  };
  const changed = tools.find(({ picked }) => picked.some(({ tool, withheld }) => tool === name && withheld));
  return (
    <>
      <Group align="flex-end" gap="sm">
        <NativeSelect
          label={t('Server')}
          flex="1 1 12rem"
          data={choices(servers.data?.map((each) => each.name) ?? [], server)}
          value={server}
          onChange={(event) => chooseServer(event.target.value)}
        />
        <RegisterServer
          taken={servers.data?.map((each) => each.name) ?? []}
          onRegistered={(added) => added !== server && chooseServer(added)}
        />
      </Group>
      <Failure error={servers.error ?? listing.error} retry={refreshDefinitions} />
      {listing.error && <SignIn server={server} />}
      <NativeSelect
        label={t('Its tool')}
        description={t('It is pinned as the server describes it now, and withheld if that changes.')}
        disabled={!listing.data}
        data={choices(
          tools.flatMap(({ current }) => current?.name ?? []),
          pinned?.name,
        )}
        value={pinned?.name ?? ''}
        onChange={(event) => pick(event.target.value)}
      />
      {changed && name && <Changed name={name} tool={changed} />}
      <EffectsPicker form={form} change={change} unless="all" />
      <NumberInput
        label={t('Seconds to wait')}
        placeholder="30"
        w="11rem"
        min={1}
        max={300}
        allowDecimal={false}
        hideControls
        value={form.timeoutSeconds ?? ''}
        onChange={(value) => change({ timeoutSeconds: numberIn(value) })}
      />
    </>
  );
}

function Changed({ name, tool: { current, digest, picked } }: { name: string; tool: ServerTool }): ReactNode {
  const deploy = useDeploy();
  const accept = useMutation({
    mutationFn: (seen: string) => api.tools[':tool'].accept.$post({ param: { tool: name }, json: { digest: seen } }),
    onSuccess: () => deploy.mutate([name]),
    onSettled: refreshDefinitions,
  });
  return (
    <>
      <Notice
        tone="warning"
        title={current ? t('The server has changed this tool') : t('The server has dropped this tool')}
      >
        {t('It is withheld from every agent meanwhile.')}
      </Notice>
      <DefinitionDiff before={picked.find(({ tool }) => tool === name)?.pinned} after={current} />
      <Refusal error={accept.error} />
      {digest && (
        <Button mr="auto" loading={accept.isPending} onClick={() => accept.mutate(digest)}>
          {t('Accept the change')}
        </Button>
      )}
    </>
  );
}

function SignIn({ server }: { server: string }): ReactNode {
  const begin = useMutation({ mutationFn: () => json(api.servers[':server']['sign-in'].$post({ param: { server } })) });
  const url = begin.data && new URL(begin.data.url);
  return (
    <>
      <Group gap="sm">
        <Text size="sm" c="dimmed">
          {t('Does the server use OAuth?')}
        </Text>
        {url ? (
          <Anchor size="sm" href={url.href} target="_blank" rel="noreferrer">
            {t('Continue at {{host}}', { host: url.host })}
          </Anchor>
        ) : (
          <Button variant="default" size="xs" loading={begin.isPending} onClick={() => begin.mutate()}>
            {t('Sign in to it')}
          </Button>
        )}
      </Group>
      <Failure error={begin.error} />
    </>
  );
}
