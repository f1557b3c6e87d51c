import { useSuspenseQuery } from '@tanstack/react-query';
import { createRootRoute } from '@tanstack/react-router';
import type { LucideIcon } from 'lucide-react';
import { type ComponentType, lazy, type ReactNode } from 'react';
import { sessionQuery } from '../api/session.ts';
import { Layout } from './layout.tsx';

declare module '@tanstack/react-router' {
  interface StaticDataRouteOption {
    /** Others get neither the page nor its link. The server refuses them whatever this says. */
    admin?: true;
    /** A link in the navigation. `Count` draws a number beside it. */
    nav?: {
      label: string;
      icon: LucideIcon;
      group: 'work' | 'build' | 'oversee';
      order: number;
      Count?: ComponentType;
    };
  }
}

const SignIn = lazy(async () => ({ default: (await import('./sign-in.tsx')).SignIn }));

function Root(): ReactNode {
  const { data } = useSuspenseQuery(sessionQuery);
  return data.signedIn ? <Layout /> : <SignIn demoUsers={data.demoUsers} />;
}

export const rootRoute = createRootRoute({ component: Root, wrapInSuspense: true });
