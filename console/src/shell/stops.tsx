import { Button, Group, Text } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { OctagonPause } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useRef, useState } from 'react';
import { api, json, problemOf, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { formatFromNow } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';

type Stop = ReplyOf<'listStops'>[number];

const StopDialog = lazy(async () => ({ default: (await import('./stop-dialog.tsx')).StopDialog }));

export function StopSwitch(): ReactNode {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <>
      <Button
        ref={button}
        variant="default"
        size="compact-sm"
        fz="xs"
        c="var(--danger)"
        leftSection={<OctagonPause size={14} />}
        styles={{ section: { marginInlineEnd: 5 } }}
        onClick={() => setOpen(true)}
      >
        {t('Stop')}
      </Button>
      <Suspense>{open && <StopDialog onClose={close} />}</Suspense>
    </>
  );
}

export function StopBanner(): ReactNode {
  const stops = useQuery({ queryKey: ['stops'], queryFn: () => json(api.stops.$get()), refetchInterval: 5000 });
  return stops.data?.map((stop) => <StopLine key={`${stop.scope} ${stop.target}`} stop={stop} />);
}

function StopLine({ stop }: { stop: Stop }): ReactNode {
  const { user } = useMe();
  const client = useQueryClient();
  const { scope, target: name } = stop;
  const resume = useMutation({
    mutationFn: () => json(api.resume.$post({ json: scope === 'all' ? { scope } : { scope, target: name } })),
    onSuccess: () => client.invalidateQueries(),
  });
  const headings = {
    all: t('Everything is stopped.'),
    agent: t('The agent {{name}} is stopped.', { name }),
    tool: t('The tool {{name}} is stopped.', { name }),
    user: name === user.id ? t('Your calls are stopped.') : t('The user {{name}} is stopped.', { name }),
  };
  return (
    <Group role="alert" bg="red.7" c="white" px="md" py={8} gap="sm" wrap="nowrap" justify="center">
      <OctagonPause size={17} />
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        <strong>{headings[scope]}</strong> {stop.reason} ({formatFromNow(stop.at)}){' '}
        {resume.error && problemOf(resume.error).message}
      </Text>
      {user.admin && (
        <Button
          variant="white"
          color="red.8"
          size="compact-sm"
          flex="none"
          loading={resume.isPending}
          onClick={() => resume.mutate()}
        >
          {t('Resume')}
        </Button>
      )}
    </Group>
  );
}
