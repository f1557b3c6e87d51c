import { type AnyRoute, Link, useRouter } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import classes from './layout.module.css';

const GROUPS = { work: undefined, build: t('Build'), oversee: t('Oversee') };

export function Navigation({ onChoose }: { onChoose(): void }): ReactNode {
  const { user } = useMe();
  const routes: AnyRoute[] = Object.values(useRouter().routesById);
  const links = routes
    .flatMap(({ fullPath, options: { staticData: { nav, admin } = {} } }) =>
      nav && (user.admin || !admin) ? [{ ...nav, to: fullPath }] : [],
    )
    .sort((a, b) => a.order - b.order);
  return (
    <nav className={classes.nav} aria-label={t('Pages')}>
      {Object.entries(GROUPS).map(([group, heading]) => {
        const members = links.filter((link) => link.group === group);
        return (
          <div key={group}>
            {heading && members.length > 0 && <div className={classes.group}>{heading}</div>}
            {members.map(({ to, label, icon: Icon, Count }) => (
              <Link key={to} to={to} className={classes.link} onClick={onChoose}>
                <Icon size={17} />
                {label}
                {Count && <Count />}
              </Link>
            ))}
          </div>
        );
      })}
    </nav>
  );
}
