import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { inboxQuery } from '../api/calls.ts';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

function Count(): ReactNode {
  const count = useQuery(inboxQuery).data?.length;
  return count ? (
    <Badge color="brass" ml="auto">
      {count}
    </Badge>
  ) : null;
}

export const approvalRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/approvals',
    staticData: { nav: { label: t('Approvals'), icon: Inbox, group: 'work', order: 2, Count } },
    component: lazyRouteComponent(() => import('./inbox-page.tsx'), 'InboxPage'),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/approvals/$id',
    component: lazyRouteComponent(() => import('./call-page.tsx'), 'CallPage'),
  }),
] as const;
