import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';

export function BackLink(): ReactNode {
  return (
    <TextLink to="/tools" size="sm" activeOptions={{ exact: true }}>
      ← {t('All tools')}
    </TextLink>
  );
}
