import { Anchor, Button, Menu, Modal, Stack, Text } from '@mantine/core';
import { useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { useSearch } from '@tanstack/react-router';
import { Download, ScrollText, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { formatTime } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { PAGE_SIZE, PagedTable, pagedBy } from '../ui/data-table.tsx';
import { TextLink } from '../ui/links.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Failure, Notice } from '../ui/states.tsx';
import { Filters } from './filters.tsx';
import { type AuditSearch, FILTERS } from './search.ts';

type Entry = ReplyOf<'listAudit'>[number];

const seqOf = ({ seq }: Entry): number => seq;

export function AuditPage(): ReactNode {
  const search = useSearch({ from: '/audit' });
  const query = toQuery(search);
  const [shown, setShown] = useState<Entry>();
  const verify = useMutation({ mutationFn: () => json(api.audit.verify.$post({ json: {} })) });
  const pages = useInfiniteQuery({
    queryKey: ['audit', query],
    queryFn: ({ pageParam }) =>
      json(api.audit.$get({ query: { ...query, limit: String(PAGE_SIZE), before: pageParam } })),
    ...pagedBy(seqOf),
  });
  const actions = (
    <>
      <Button
        variant="default"
        leftSection={<ShieldCheck size={16} />}
        loading={verify.isPending}
        onClick={() => verify.mutate()}
      >
        {t('Verify')}
      </Button>
      <Export query={query} />
    </>
  );
  return (
    <Page title={t('Audit')} lead={t('Who did what, in a log that shows any tampering.')} actions={actions}>
      <Failure error={verify.error} />
      {verify.data && <Verdict verdict={verify.data} />}
      <Filters key={JSON.stringify(search)} search={search} />
      <PagedTable<Entry>
        label={t('Audit')}
        query={pages}
        keyOf={seqOf}
        empty={<Empty icon={ScrollText} title={t('No entry matches')} />}
        columns={[
          { heading: t('When'), cell: ({ at }) => <time style={{ whiteSpace: 'nowrap' }}>{formatTime(at)}</time> },
          {
            heading: t('Event'),
            cell: (entry) => (
              <Anchor component="button" inherit fw={500} onClick={() => setShown(entry)}>
                {entry.type}
              </Anchor>
            ),
          },
          { heading: t('User'), cell: ({ username, userId }) => username ?? userId },
          { heading: t('Agent'), cell: ({ agent }) => agent },
          { heading: t('Tool'), cell: ({ tool }) => tool },
        ]}
      />
      <Modal
        size="lg"
        opened={Boolean(shown)}
        onClose={() => setShown(undefined)}
        title={shown && `${shown.type} · ${shown.seq}`}
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        {shown && <Details {...shown} />}
      </Modal>
    </Page>
  );
}

function toQuery(search: AuditSearch): Record<string, string> {
  const given = FILTERS.flatMap((key) => {
    const value = search[key];
    return value ? [[key, ((key === 'from' || key === 'to') && new Date(value).toJSON()) || value]] : [];
  });
  return { ...Object.fromEntries(given), details: 'true' };
}

function Export({ query }: { query: Record<string, string> }): ReactNode {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={16} />}>
          {t('Export')}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries({ csv: 'CSV', jsonl: 'JSON Lines' }).map(([format, label]) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={`/api/audit/export?${new URLSearchParams({ ...query, format })}`}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Item component="a" download="checkpoints.json" href="/api/audit/checkpoints?limit=1000">
          {t('Signed checkpoints')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function Verdict({ verdict }: { verdict: ReplyOf<'verifyAudit'> }): ReactNode {
  return verdict.intact ? (
    <Notice title={t('All {{count}} entries are intact', { count: verdict.entries })}>
      {t('To also catch someone who controls the database, keep signed checkpoints elsewhere.')}
    </Notice>
  ) : (
    <Notice tone="danger" title={t('The log breaks at entry {{number}}', { number: verdict.brokenAt })}>
      {verdict.reason}
    </Notice>
  );
}

function Details({ payload, callId }: Entry): ReactNode {
  if (payload === undefined) return <Text size="sm">{t('Its details were pruned, or take View All Data.')}</Text>;
  return (
    <Stack>
      <CodeBlock value={payload} />
      {callId && (
        <TextLink size="sm" to="/debugger/calls/$id" params={{ id: callId }}>
          {t('Open the call')}
        </TextLink>
      )}
    </Stack>
  );
}
