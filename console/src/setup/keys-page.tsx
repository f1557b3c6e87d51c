import { Box, Button, Group, Modal, Switch, Text } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { useUsers } from '../api/users.ts';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Literal } from '../ui/record-text.tsx';
import { Failure, Loaded } from '../ui/states.tsx';
import { NewKey, PURPOSES } from './new-key.tsx';

type Key = ReplyOf<'listKeys'>[number];

/** Consent to an MCP client makes a key, whose name the server ends with this. */
const CONSENTED = / \(OAuth\)$/;

export function KeysPage(): ReactNode {
  const { user, url } = useMe();
  const [everyone, setEveryone] = useState(false);
  const [creating, setCreating] = useState(false);
  const query = useQuery({
    queryKey: ['keys', everyone],
    queryFn: () => json(api.keys.$get({ query: { everyone: String(everyone) } })),
    select: (keys) => keys.filter(({ status }) => status === 'active'),
  });
  const create = (
    <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
      {t('New key')}
    </Button>
  );
  return (
    <Page
      title={t('Keys and apps')}
      lead={t('Each of these acts as you. Revoke any that you no longer use.')}
      width="narrow"
    >
      {user.admin && (
        <Switch
          label={t("Show everyone's")}
          checked={everyone}
          onChange={(event) => setEveryone(event.target.checked)}
        />
      )}
      <Loaded query={query}>
        {(keys) => (
          <>
            <Panel
              title={t('Connected MCP clients')}
              lead={t('To connect one, give it {{address}} with the name of an agent at the end.', {
                address: `${url}/mcp/`,
              })}
            >
              <Keys keys={keys.filter(({ name }) => CONSENTED.test(name))} />
            </Panel>
            <Panel title={t('API keys')} lead={t('For scripts, and for clients that cannot sign in.')} end={create}>
              <Keys keys={keys.filter(({ name }) => !CONSENTED.test(name))} />
            </Panel>
          </>
        )}
      </Loaded>
      <Modal
        opened={creating}
        onClose={() => setCreating(false)}
        closeOnClickOutside={false}
        title={t('New key')}
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        <NewKey />
      </Modal>
    </Page>
  );
}

function Keys({ keys }: { keys: Key[] }): ReactNode {
  const [client, { user }] = [useQueryClient(), useMe()];
  const revoke = useMutation({
    mutationFn: (id: string) => json(api.keys[':id'].$delete({ param: { id } })),
    onSuccess: () => client.invalidateQueries({ queryKey: ['keys'] }),
  });
  if (keys.length === 0)
    return (
      <Text size="sm" c="dimmed">
        {t('None yet.')}
      </Text>
    );
  return (
    <div>
      <Failure error={revoke.error} />
      {keys.map(({ id, name, userId, scopes, agent, expiresAt }) => (
        <Group
          key={id}
          role="group"
          aria-label={name}
          py="sm"
          wrap="nowrap"
          style={{ borderTop: '1px solid var(--line)' }}
        >
          <Box flex={1} miw={0}>
            <Text size="sm" fw={600}>
              <Literal>{name.replace(CONSENTED, '')}</Literal>
            </Text>
            <Text size="xs" c="dimmed">
              {userId !== user.id && <Owner id={userId} />}
              {[
                agent ? inWords(agent) : t('Any agent'),
                ...scopes.map((scope) => PURPOSES[scope]),
                t('Expires {{time}}', { time: formatTime(expiresAt) }),
              ].join(' · ')}
            </Text>
          </Box>
          <Button
            variant="default"
            size="xs"
            c="var(--danger)"
            loading={revoke.isPending && revoke.variables === id}
            onClick={() => confirm(t('Revoke {{name}}? It stops working at once.', { name })) && revoke.mutate(id)}
          >
            {t('Revoke')}
          </Button>
        </Group>
      ))}
    </div>
  );
}

function Owner({ id }: { id: string }): ReactNode {
  return `${useUsers().nameOf(id)} · `;
}
