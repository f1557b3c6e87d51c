import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';
import { Notice } from '../ui/states.tsx';

export function NoModel(): ReactNode {
  const { user, noModel } = useMe();
  return (
    <Notice title={t('Chat needs a model. Until there is one, run the tools by hand.')}>
      {noModel?.code !== 'no_model' && <span>{noModel?.message}</span>}
      {user.admin ? (
        <TextLink inherit underline="always" to="/settings">
          {t('Set up the model')}
        </TextLink>
      ) : (
        t('An admin can add one.')
      )}
    </Notice>
  );
}
