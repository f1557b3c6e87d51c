import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { t } from '../i18n/i18n.ts';

const STATUSES: Record<Call['status'], [label: string, color: string]> = {
  refused: [t('Refused'), 'red'],
  pending: [t('Needs approval'), 'brass'],
  denied: [t('Denied'), 'gray'],
  expired: [t('Expired'), 'gray'],
  cancelled: [t('Cancelled'), 'gray'],
  stale: [t('Out of date'), 'gray'],
  approved: [t('Approved'), 'blue'],
  sending: [t('Sending'), 'blue'],
  succeeded: [t('Done'), 'pine'],
  partial: [t('Done in part'), 'brass'],
  failed: [t('Failed'), 'red'],
  unknown: [t('Outcome unknown'), 'red'],
};

export function StatusBadge({ status }: { status: Call['status'] }): ReactNode {
  const [label, color] = STATUSES[status];
  return (
    <Badge color={color} flex="none">
      {label}
    </Badge>
  );
}
