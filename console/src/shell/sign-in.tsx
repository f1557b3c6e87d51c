import { Box, Button, Group, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { DEMO_ROLES, type DemoUser, demoSignInPath } from './demo-users.ts';
import { Initials } from './initials.tsx';
import classes from './sign-in.module.css';

/** Two stitched straps, in a slack curve. */
const REINS = [
  { path: 'M-20 120C160 300 430 270 620 40', color: 'var(--mantine-color-pine-6)' },
  { path: 'M-20 215C200 310 450 215 620 105', color: 'var(--mantine-color-brass-4)' },
];

export function SignIn({ demoUsers }: { demoUsers: DemoUser[] }): ReactNode {
  useDocumentTitle(`${t('Sign in')} · Reins`);
  const next = location.pathname + location.search;
  return (
    <div className={classes.frame}>
      <header className={classes.story}>
        <Group gap={10} fz="xl" fw={650}>
          <img src="/mark.svg" alt="" width={32} height={32} />
          Reins
        </Group>
        <p className={classes.claim}>{t('Agents do the work. You hold the reins.')}</p>
        <Text c="pine.2" maw="24rem">
          {t('Every call runs with your own Salesforce permissions, and you see each change before it is sent.')}
        </Text>
        <svg
          className={classes.art}
          viewBox="0 0 600 320"
          preserveAspectRatio="xMidYMid slice"
          fill="none"
          aria-hidden="true"
        >
          {REINS.map(({ path, color }) => (
            <g key={path}>
              <path d={path} stroke={color} strokeWidth="16" />
              <path d={path} stroke="var(--mantine-color-pine-9)" strokeWidth="1.5" strokeDasharray="6 6" />
            </g>
          ))}
        </svg>
      </header>
      <main className={classes.door}>
        <Title order={1}>{demoUsers.length > 0 ? t('Try the demo') : t('Sign in')}</Title>
        <Text c="dimmed" mt={6} mb="xl">
          {demoUsers.length > 0
            ? t('This is a made-up company in a practice org on this machine. Choose who to be; you can switch later.')
            : t('Use your Salesforce account. Reins never sees your password.')}
        </Text>
        {demoUsers.length > 0 ? (
          <Stack renderRoot={(props) => <form {...props} method="post" />} gap={10}>
            {demoUsers.map((user) => (
              <UnstyledButton
                key={user.id}
                type="submit"
                formAction={demoSignInPath(user, next)}
                className={classes.person}
              >
                <Initials name={user.name} size={40} />
                <Box flex={1}>
                  <Text fw={600}>{user.name}</Text>
                  <Text size="sm" c="dimmed">
                    {DEMO_ROLES[user.role]}
                  </Text>
                </Box>
                <ArrowRight size={17} />
              </UnstyledButton>
            ))}
          </Stack>
        ) : (
          <Button component="a" href={`/auth/login?${new URLSearchParams({ next })}`} size="md" fullWidth>
            {t('Continue with Salesforce')}
          </Button>
        )}
      </main>
    </div>
  );
}
