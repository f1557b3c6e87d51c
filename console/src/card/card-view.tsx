import { Badge, Group, Text, Title } from '@mantine/core';
import { Info } from 'lucide-react';
import { Fragment, type ReactNode, useId } from 'react';
import type { Call, Card } from '../api/calls.ts';
import { formatFromNow, formatNumber, formatTime } from '../i18n/format.ts';
import { plural, t } from '../i18n/i18n.ts';
import { EnvironmentBadge } from '../ui/environment-badge.tsx';
import { TextLink } from '../ui/links.tsx';
import { Literal } from '../ui/record-text.tsx';
import { Notice } from '../ui/states.tsx';
import classes from './card.module.css';
import { Changes, type Unticked } from './changes.tsx';
import { StatusBadge } from './status.tsx';
import { OPERATIONS, say } from './words.ts';

const GRAVE_EFFECTS = {
  write: undefined,
  delete: t('Deletes'),
  send: t('Sends a message'),
  charge: t('Charges money'),
};

interface CardViewProps {
  card: Card;
  /** Absent for a preview. */
  status?: Call['status'];
  /** Gives each row of the table a tick. */
  unticked?: Unticked | undefined;
  /** The foot of the card. */
  children?: ReactNode;
}

/** A plan as a person reads it. */
export function CardView({ card, status, unticked, children }: CardViewProps): ReactNode {
  const { title, org, actor, effects, changes, details, expiresAt } = card;
  const titleId = useId();
  return (
    <article className={classes.card} data-waiting={status === 'pending' || undefined} aria-labelledby={titleId}>
      <header>
        <Group gap={6} mb={8}>
          <Group gap={6} role="status">
            {status && <StatusBadge status={status} />}
          </Group>
          {effects.map(
            (effect) =>
              GRAVE_EFFECTS[effect] && (
                <Badge key={effect} color="red">
                  {GRAVE_EFFECTS[effect]}
                </Badge>
              ),
          )}
          {card.approvers?.length ? <Badge color="blue">{t('Second person')}</Badge> : null}
          <Group ml="auto">
            <EnvironmentBadge environment={org.environment} />
          </Group>
        </Group>
        <Title order={2} id={titleId}>
          <Literal>{say(title)}</Literal>
        </Title>
        <Text size="xs" c="dimmed" mt={2} title={actor.username}>
          {t('As {{name}}, in {{org}}', { name: actor.name, org: org.name })}
          {status === 'pending' && ` · ${t('Expires {{when}}', { when: formatFromNow(expiresAt) })}`}
        </Text>
      </header>
      <Counts card={card} />
      <Changes changes={changes} unticked={unticked} />
      <LeftOut card={card} />
      <Facts rows={details.map(({ label, value }) => [say(label), value])} />
      <Cautions card={card} />
      <footer className={classes.stack}>{children}</footer>
    </article>
  );
}

function Counts({ card: { counts, isImport } }: { card: Card }): ReactNode {
  const shown = (Object.keys(OPERATIONS) as (keyof typeof counts)[]).filter((what) => counts[what] > 0);
  if (shown.length < 2 && !isImport) return null;
  return (
    <div className={classes.counts}>
      {shown.map((what) => (
        <div key={what}>
          <strong>{formatNumber(counts[what])}</strong> {OPERATIONS[what]}
        </div>
      ))}
    </div>
  );
}

function LeftOut({ card: { counts, changes, rejected } }: { card: Card }): ReactNode {
  const unlisted = counts.create + counts.update + counts.delete + counts.undelete - changes.length;
  return (
    <div className={classes.stack}>
      {unlisted > 0 && (
        <Text size="sm" c="dimmed">
          {plural(unlisted, '{{count}} more record is not listed here.', '{{count}} more records are not listed here.')}
        </Text>
      )}
      {rejected.length > 0 && (
        <>
          <Text size="sm" fw={600} c="var(--danger)">
            {plural(
              Math.max(counts.rejected, rejected.length),
              '{{count}} row is left out',
              '{{count}} rows are left out',
            )}
          </Text>
          <Facts
            rows={rejected.map(({ line, reason }) => [line ? t('Line {{line}}', { line }) : t('Left alone'), reason])}
          />
        </>
      )}
    </div>
  );
}

function Facts({ rows }: { rows: [label: string, value: string][] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <dl className={classes.facts}>
      {[...rows.entries()].map(([at, [label, value]]) => (
        <Fragment key={at}>
          <dt>{label}</dt>
          <dd>
            <Literal>{value}</Literal>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Cautions({ card: { repeatOf, notes } }: { card: Card }): ReactNode {
  return (
    <div className={classes.stack}>
      {repeatOf && (
        <Notice tone="warning" title={t('This has been done before')}>
          <TextLink inherit underline="always" to="/approvals/$id" params={{ id: repeatOf.id }}>
            {t('See the call of {{time}}', { time: formatTime(repeatOf.at) })}
          </TextLink>
        </Notice>
      )}
      {[...new Set(notes.map(say))].map((note) => (
        <Group key={note} gap={8} wrap="nowrap" align="flex-start">
          <Info size={15} color="var(--waiting)" style={{ marginTop: 3 }} />
          <Literal>{note}</Literal>
        </Group>
      ))}
    </div>
  );
}
