import { Box, Button, Skeleton, Stack, Text, Title } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Compass, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { type Problem, problemOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink } from './links.tsx';
import classes from './states.module.css';

const TONES = {
  info: { color: 'var(--accent)', Icon: Info },
  warning: { color: 'var(--waiting)', Icon: TriangleAlert },
  danger: { color: 'var(--danger)', Icon: CircleAlert },
};

/** Who refused or failed. The server's own message is in English, so this says the most in the reader's language. */
const HEADINGS: Record<Problem['layer'], string> = {
  input: t('Something in the request is not right'),
  agent: t('The agent may not do this'),
  policy: t('Reins did not allow this'),
  salesforce: t('Salesforce did not accept this'),
  tool: t('The tool could not finish'),
  model: t('The model did not answer'),
  reins: t('Something went wrong'),
};

export function Loading(): ReactNode {
  return (
    <Stack role="status" aria-label={t('Loading')} aria-busy gap="sm" p="lg" w="100%" maw="44rem" mx="auto">
      <Skeleton height={18} width="35%" />
      <Skeleton height={12} />
      <Skeleton height={12} width="70%" />
    </Stack>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What would fill the page, and how. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className={classes.empty}>
      <span className={classes.emblem}>
        <Icon size={22} />
      </span>
      <Title order={2}>{title}</Title>
      <Text component="div" c="dimmed" size="sm">
        {children}
      </Text>
      {action && <Box mt="sm">{action}</Box>}
    </div>
  );
}

interface NoticeProps {
  tone?: keyof typeof TONES;
  title?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'info', title, children }: NoticeProps): ReactNode {
  const { color, Icon } = TONES[tone];
  return (
    <div
      className={classes.notice}
      role={tone === 'danger' ? 'alert' : 'note'}
      style={{ '--tone': color } as CSSProperties}
    >
      <Icon size={17} />
      <div>
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}

/** A problem that the server described: who refused, why, and what to do next. */
export function ProblemNotice({ problem, children }: { problem: Problem; children?: ReactNode }): ReactNode {
  return (
    <Notice tone="danger" title={HEADINGS[problem.layer]}>
      <span style={{ whiteSpace: 'pre-wrap' }}>{problem.message}</span>
      {problem.next && <span>{problem.next}</span>}
      {children}
    </Notice>
  );
}

/** What a query or a mutation threw. With no error it draws nothing. */
export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): ReactNode {
  if (!error) return null;
  return (
    <ProblemNotice problem={problemOf(error)}>
      {retry && (
        <Button variant="default" size="xs" mt={4} onClick={() => retry()}>
          {t('Try again')}
        </Button>
      )}
    </ProblemNotice>
  );
}

/** Draws a query's data once it is there, and until then its loading or its failure. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

export function PageFailure({ error }: { error: unknown }): ReactNode {
  return (
    <Box maw="36rem" mx="auto" p="xl">
      <Failure error={error} retry={() => location.reload()} />
    </Box>
  );
}

export function NotFound(): ReactNode {
  const home = <ButtonLink to="/">{t('Go to the start')}</ButtonLink>;
  return (
    <Empty icon={Compass} title={t('There is no such page')} action={home}>
      {t('The address may be mistyped, or out of date.')}
    </Empty>
  );
}
