import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { MessagesSquare } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

const getParentRoute = (): typeof rootRoute => rootRoute;

export const chatRoutes = [
  createRoute({ getParentRoute, path: '/', beforeLoad: (): unknown => redirect({ to: '/chat', throw: true }) }),
  createRoute({
    getParentRoute,
    path: '/chat',
    staticData: { nav: { label: t('Chat'), icon: MessagesSquare, group: 'work', order: 1 } },
    component: lazyRouteComponent(() => import('./agents-page.tsx'), 'AgentsPage'),
  }),
] as const;
