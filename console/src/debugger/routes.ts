import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { ListTree } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

const getParentRoute = (): typeof rootRoute => rootRoute;

export const debuggerRoutes = [
  createRoute({
    getParentRoute,
    path: '/debugger',
    validateSearch: (search): { show?: string | undefined } => search,
    staticData: { admin: true, nav: { label: t('Debugger'), icon: ListTree, group: 'oversee', order: 30 } },
    component: lazyRouteComponent(() => import('./list-page.tsx'), 'ListPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/debugger/$id',
    staticData: { admin: true },
    component: lazyRouteComponent(() => import('./timeline-page.tsx'), 'TimelinePage'),
  }),
  createRoute({
    getParentRoute,
    path: '/debugger/calls/$id',
    staticData: { admin: true },
    component: lazyRouteComponent(() => import('./call-page.tsx'), 'CallPage'),
  }),
] as const;
