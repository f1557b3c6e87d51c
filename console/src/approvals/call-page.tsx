import { useNavigate, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { StoredCall } from '../card/stored-call.tsx';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';
import { Page } from '../ui/page.tsx';
import { Origin } from './origin.tsx';

export function CallPage(): ReactNode {
  const { id } = useParams({ from: '/approvals/$id' });
  const navigate = useNavigate();
  const back = (
    <TextLink to="/approvals" size="sm">
      ← {t('Approvals')}
    </TextLink>
  );
  return (
    <Page title={t('Review a call')} back={back} width="narrow">
      <StoredCall
        id={id}
        above={(call) => <Origin call={call} />}
        onNew={(next) => navigate({ to: '/approvals/$id', params: { id: next } })}
      />
    </Page>
  );
}
