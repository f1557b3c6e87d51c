import { Code } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { Notice } from '../ui/states.tsx';

export function NoModel(): ReactNode {
  const { user, noModel } = useMe();
  return (
    <Notice title={t('Chat needs a model. Until there is one, run the tools by hand.')}>
      {noModel?.code !== 'no_model' && <span>{noModel?.message}</span>}
      {user.admin ? (
        <span>
          {t('To add one, start Reins with these set:')} <Code>REINS_MODEL=anthropic:NAME</Code>{' '}
          <Code>ANTHROPIC_API_KEY</Code>
        </span>
      ) : (
        t('An admin can add one.')
      )}
    </Notice>
  );
}
