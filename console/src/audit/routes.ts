import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { ScrollText } from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import { rootRoute } from '../shell/root-route.tsx';

export const FILTERS = ['recordId', 'userId', 'agent', 'tool', 'type', 'from', 'to', 'callId'] as const;
/** `from` and `to` are in the reader's own time, as a date-time input gives them. */
export type AuditSearch = Partial<Record<(typeof FILTERS)[number], string | undefined>>;

export const auditRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: '/audit',
    validateSearch: (search): AuditSearch => search,
    staticData: { admin: true, nav: { label: t('Audit'), icon: ScrollText, group: 'oversee', order: 31 } },
    component: lazyRouteComponent(() => import('./audit-page.tsx'), 'AuditPage'),
  }),
] as const;
