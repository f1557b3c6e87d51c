import { Box, Text, UnstyledButton } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { ChevronsUpDown } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useRef, useState } from 'react';
import { sessionQuery, useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { Initials } from './initials.tsx';
import classes from './layout.module.css';

const UserMenu = lazy(async () => ({ default: (await import('./user-menu.tsx')).UserMenu }));

export function UserButton(): ReactNode {
  const { user } = useMe();
  const { demoUsers } = useSuspenseQuery(sessionQuery).data;
  const [wanted, setWanted] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  const button = (
    <UnstyledButton ref={ref} aria-haspopup="menu" onClick={() => setWanted(true)} className={classes.link}>
      <Initials name={user.name} />
      <Box flex={1} miw={0}>
        <Text size="sm" fw={600} truncate>
          {user.name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {demoUsers.length > 0 ? t('Switch user') : user.username}
        </Text>
      </Box>
      <ChevronsUpDown size={15} />
    </UnstyledButton>
  );
  if (!wanted) return button;
  return (
    <Suspense fallback={button}>
      <UserMenu onClose={() => ref.current?.focus()}>{button}</UserMenu>
    </Suspense>
  );
}
