import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Wrench } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

const getParentRoute = (): typeof rootRoute => rootRoute;
const staticData = { admin: true } as const;

export const toolRoutes = [
  createRoute({
    getParentRoute,
    path: '/tools',
    staticData: { ...staticData, nav: { label: t('Tools'), icon: Wrench, group: 'build', order: 19 } },
    component: lazyRouteComponent(() => import('./list-page.tsx'), 'ListPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/tools/new',
    staticData,
    component: lazyRouteComponent(() => import('./builder-page.tsx'), 'NewToolPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/tools/edit/$name',
    staticData,
    component: lazyRouteComponent(() => import('./builder-page.tsx'), 'EditToolPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/tools/bundle',
    staticData,
    component: lazyRouteComponent(() => import('./bundle-page.tsx'), 'BundlePage'),
  }),
] as const;
