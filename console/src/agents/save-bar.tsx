import { Button, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { problemOf } from '../api/client.ts';
import { useUsers } from '../api/users.ts';
import { t } from '../i18n/i18n.ts';
import { ReplayButton } from '../replay/replay-button.tsx';
import { Failure, Loaded, Notice } from '../ui/states.tsx';
import { type Draft, differences, fetchAgent } from './draft.ts';
import classes from './save-bar.module.css';

/** Save waits for the review, so that nobody widens an agent without having been shown how. */
export function SaveBar(draft: Draft): ReactNode {
  const { base, changed, review, reviewed, reviewError, saving } = draft;
  const conflict = Boolean(saving.error) && problemOf(saving.error).code === 'version_conflict';
  const [errors, warnings] = [review?.errors, review?.warnings].map((findings) =>
    findings?.map(({ message, fix }) => `${message} ${fix}`),
  );
  const { version } = base;
  const resting = saving.isSuccess
    ? t('Saved as version {{version}}', { version })
    : t('Version {{version}}', { version });
  return (
    <div className={classes.bar} data-floating={changed || saving.isSuccess || undefined}>
      <Stack
        gap="xs"
        mb="xs"
        mah="30vh"
        style={{ overflowY: 'auto' }}
        tabIndex={0}
        display={changed || errors?.length || reviewError ? 'flex' : 'none'}
      >
        {conflict ? <Conflict {...draft} /> : <Failure error={saving.error ?? reviewError} />}
        <Lines tone="danger" title={t('Fix this before saving')} lines={errors} />
        <Lines tone="warning" title={t('This change lets the agent do more')} lines={review?.impact?.widenings} />
        <Lines tone="info" title={t('Worth a look')} lines={warnings} />
      </Stack>
      <Group gap="xs">
        <Text role="status" size="sm" c="dimmed" flex={1}>
          {changed ? t('Not saved yet') : resting}
        </Text>
        {changed && (
          <Button variant="default" onClick={() => draft.startFrom(base, false)}>
            {t('Discard')}
          </Button>
        )}
        {changed && <ReplayButton definition={draft.agent} disabled={Boolean(errors?.length)} />}
        <Button
          disabled={!changed || !reviewed || conflict || Boolean(errors?.length)}
          loading={saving.isPending}
          onClick={() => saving.mutate()}
        >
          {t('Save')}
        </Button>
      </Group>
    </div>
  );
}

interface LinesProps {
  tone: 'danger' | 'warning' | 'info';
  title: string;
  lines: string[] | undefined;
}

function Lines({ lines = [], ...notice }: LinesProps): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Notice {...notice}>
      {[...new Set(lines)].map((line) => (
        <span key={line}>{line}</span>
      ))}
    </Notice>
  );
}

function Conflict({ base, agent, startFrom }: Draft): ReactNode {
  const { nameOf } = useUsers();
  const query = useQuery({ queryKey: ['agent', base.name, 'newest'], queryFn: () => fetchAgent(base.name), gcTime: 0 });
  return (
    <Loaded query={query}>
      {(newest) => {
        const theirs = Object.keys(differences(base.definition, newest.definition));
        const both = theirs.filter((key) => key in differences(base.definition, agent));
        const who = { name: nameOf(newest.savedBy), version: newest.version };
        return (
          <Notice tone="danger" title={t('{{name}} saved version {{version}} while you were editing', who)}>
            <span>{t('They changed: {{keys}}', { keys: newest.retired ? 'retired' : theirs.join(', ') })}</span>
            {both.length > 0 && (
              <span>{t('Keeping your changes replaces theirs to: {{keys}}', { keys: both.join(', ') })}</span>
            )}
            <Group gap="xs" mt={4}>
              <Button size="xs" variant="default" onClick={() => startFrom(newest, true)}>
                {t('Keep my changes on top')}
              </Button>
              <Button size="xs" variant="default" onClick={() => startFrom(newest, false)}>
                {t('Take their version')}
              </Button>
            </Group>
          </Notice>
        );
      }}
    </Loaded>
  );
}
