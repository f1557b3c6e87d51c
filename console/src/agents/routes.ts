import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Bot } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

/** `assign` is a tool to add, which the admin then saves. */
type AgentSearch = Partial<Record<'assign' | 'tab', string | undefined>>;

export const agentRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/agents',
    validateSearch: (search): Pick<AgentSearch, 'assign'> => search,
    staticData: { admin: true, nav: { label: t('Agents'), icon: Bot, group: 'build', order: 20 } },
    component: lazyRouteComponent(() => import('./list-page.tsx'), 'ListPage'),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/agents/$name',
    validateSearch: (search): AgentSearch => search,
    staticData: { admin: true },
    component: lazyRouteComponent(() => import('./agent-page.tsx'), 'AgentPage'),
  }),
] as const;
