import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { MessagesSquare } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

type ChatSearch = Partial<Record<'record' | 'conversation' | 'view', string | undefined>>;

const getParentRoute = (): typeof rootRoute => rootRoute;

export const chatRoutes = [
  createRoute({ getParentRoute, path: '/', beforeLoad: (): unknown => redirect({ to: '/chat', throw: true }) }),
  createRoute({
    getParentRoute,
    path: '/chat',
    validateSearch: (search): Pick<ChatSearch, 'record'> => search,
    staticData: { nav: { label: t('Chat'), icon: MessagesSquare, group: 'work', order: 1 } },
    component: lazyRouteComponent(() => import('./agents-page.tsx'), 'AgentsPage'),
  }),
  createRoute({
    getParentRoute,
    path: '/chat/$agent',
    validateSearch: (search): ChatSearch => search,
    component: lazyRouteComponent(() => import('./chat-page.tsx'), 'ChatPage'),
  }),
] as const;
