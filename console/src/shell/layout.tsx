import { Box, Burger, Text } from '@mantine/core';
import { Link, Outlet, useMatches } from '@tanstack/react-router';
import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { EnvironmentBadge } from '../ui/environment-badge.tsx';
import { Empty } from '../ui/states.tsx';
import classes from './layout.module.css';
import { Navigation } from './navigation.tsx';
import { StopBanner, StopSwitch } from './stops.tsx';
import { UserButton } from './user-button.tsx';

export function Layout(): ReactNode {
  const { user } = useMe();
  const [open, setOpen] = useState(false);
  const forAdmins = useMatches({ select: (matches) => matches.some((match) => match.staticData.admin) });
  return (
    <div className={classes.frame} data-open={open || undefined}>
      <a className={classes.skip} href="#page">
        {t('Skip to the page')}
      </a>
      <div className={classes.banner}>
        <StopBanner />
      </div>
      <header className={classes.side}>
        <div className={classes.bar}>
          <Link to="/" className={classes.brand} onClick={() => setOpen(false)}>
            <img src="/mark.svg" alt="" width={28} height={28} />
            Reins
          </Link>
          <Box hiddenFrom="md" display="flex">
            <EnvironmentBadge environment={user.org.environment} />
          </Box>
          {user.admin && <StopSwitch />}
          <Burger
            hiddenFrom="md"
            size="sm"
            opened={open}
            onClick={() => setOpen(!open)}
            aria-label={t('Menu')}
            aria-expanded={open}
          />
        </div>
        <div className={classes.menu}>
          <div className={classes.org}>
            <Text size="sm" fw={500} lineClamp={2}>
              {user.org.name}
            </Text>
            <Box visibleFrom="md" display="flex">
              <EnvironmentBadge environment={user.org.environment} />
            </Box>
          </div>
          <Navigation onChoose={() => setOpen(false)} />
          <UserButton />
        </div>
      </header>
      <main id="page" tabIndex={-1} className={classes.main}>
        {forAdmins && !user.admin ? (
          <Empty icon={Lock} title={t('This page is for admins')}>
            {t('It takes the Customize Application permission in Salesforce.')}
          </Empty>
        ) : (
          <Outlet />
        )}
      </main>
    </div>
  );
}
