import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Flag, KeyRound, Sparkles } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

const getParentRoute = (): typeof rootRoute => rootRoute;

export const setupRoutes = [
  createRoute({
    getParentRoute,
    path: '/setup',
    staticData: { admin: true, nav: { label: t('Get started'), icon: Flag, group: 'build', order: 1 } },
    component: lazyRouteComponent(() => import('./checklist-page.tsx'), 'ChecklistPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/settings',
    staticData: { admin: true, nav: { label: t('Model'), icon: Sparkles, group: 'build', order: 21 } },
    component: lazyRouteComponent(() => import('./model-page.tsx'), 'ModelPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/keys',
    staticData: { nav: { label: t('Keys and apps'), icon: KeyRound, group: 'work', order: 9 } },
    component: lazyRouteComponent(() => import('./keys-page.tsx'), 'KeysPage'),
  }),
] as const;
