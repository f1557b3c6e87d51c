import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';

const ENVIRONMENTS = {
  practice: { label: t('Practice org'), color: 'pine' },
  sandbox: { label: t('Sandbox'), color: 'blue' },
  production: { label: t('Production'), color: 'red' },
};

export function EnvironmentBadge({ environment }: { environment: keyof typeof ENVIRONMENTS }): ReactNode {
  const { label, color } = ENVIRONMENTS[environment];
  return (
    <Badge color={color} flex="none">
      {label}
    </Badge>
  );
}
