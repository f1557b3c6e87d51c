import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { FileUp } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

export const importRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/import',
    validateSearch: (search): { call?: string | undefined } => search,
    staticData: { nav: { label: t('Import'), icon: FileUp, group: 'work', order: 3 } },
    component: lazyRouteComponent(() => import('./import-page.tsx'), 'ImportPage'),
  }),
] as const;
