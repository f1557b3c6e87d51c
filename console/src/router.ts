import { createRouter } from '@tanstack/react-router';
import { agentRoutes } from './agents/routes.ts';
import { approvalRoutes } from './approvals/routes.tsx';
import { auditRoutes } from './audit/routes.ts';
import { chatRoutes } from './chat/routes.ts';
import { debuggerRoutes } from './debugger/routes.ts';
import { importRoutes } from './imports/routes.ts';
import { insightRoutes } from './insights/routes.ts';
import { setupRoutes } from './setup/routes.ts';
import { rootRoute } from './shell/root-route.tsx';
import { toolRoutes } from './tools/routes.ts';
import { Loading, NotFound, PageFailure } from './ui/states.tsx';

/** Each area's routes. Those with `staticData.nav` appear in the navigation. */
const routeTree = rootRoute.addChildren([
  ...chatRoutes,
  ...approvalRoutes,
  ...importRoutes,
  ...toolRoutes,
  ...agentRoutes,
  ...debuggerRoutes,
  ...auditRoutes,
  ...insightRoutes,
  ...setupRoutes,
]);

export const router = createRouter({
  routeTree,
  defaultPreload: 'intent',
  defaultPendingComponent: Loading,
  defaultErrorComponent: PageFailure,
  defaultNotFoundComponent: NotFound,
  // An address holds text only. By default a value that looks like a number, as a record id can, would become one.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch(values) {
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  },
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
