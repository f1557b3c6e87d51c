import type { ReactNode } from 'react';
import { ApiError } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { Failure, Notice } from '../ui/states.tsx';

interface FindingsProps {
  tone: 'info' | 'warning' | 'danger';
  title: string;
  findings: { definition?: string; message: string; fix: string }[] | undefined;
  /** Says which definition each is about. */
  named?: boolean;
}

export function Findings({ tone, title, findings, named }: FindingsProps): ReactNode {
  if (!findings?.length) return null;
  const lines = findings.map(
    ({ definition, message, fix }) => `${named && definition ? `${definition}: ` : ''}${message} ${fix}`,
  );
  return (
    <Notice tone={tone} title={title}>
      {[...new Set(lines)].map((line) => (
        <span key={line}>{line}</span>
      ))}
    </Notice>
  );
}

/** What a change to a definition threw, finding by finding where it has some. */
export function Refusal({ error }: { error: unknown }): ReactNode {
  const findings = error instanceof ApiError ? error.failure.errors : undefined;
  return findings ? (
    <Findings tone="danger" title={t('Nothing was saved')} findings={findings} named />
  ) : (
    <Failure error={error} />
  );
}
