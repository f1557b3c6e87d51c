import type { ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';

export type DemoUser = ReplyOf<'getSession'>['demoUsers'][number];

export const DEMO_ROLES: Record<string, string> = {
  admin: t('Admin: builds tools and agents'),
  rep: t('Sales: sees only their own deals'),
  support: t('Support: works cases'),
  viewer: t('Viewer: may change nothing'),
};

/** Where a form posts to sign in as this user, and then go on to `next`. */
export function demoSignInPath({ role }: DemoUser, next: string): string {
  return `/auth/demo?${new URLSearchParams({ role, next })}`;
}
