import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { ChartColumn } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

export const insightRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/insights',
    staticData: { admin: true, nav: { label: t('Insights'), icon: ChartColumn, group: 'oversee', order: 29 } },
    component: lazyRouteComponent(() => import('./insights-page.tsx'), 'InsightsPage'),
  }),
] as const;
