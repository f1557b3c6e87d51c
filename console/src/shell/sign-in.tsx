import { Box, Button, Group, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { DEMO_ROLES, type DemoUser, demoSignInPath } from './demo-users.ts';
import { Initials } from './initials.tsx';
import classes from './sign-in.module.css';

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
          preserveAspectRatio="xMinYMax meet"
          fill="none"
          strokeWidth="2"
          aria-hidden="true"
        >
          <path d="M352 118C340 230 190 250 0 205M508 118C495 290 250 318 0 280" stroke="var(--mantine-color-pine-5)" />
          <g strokeWidth="5" stroke="var(--mantine-color-brass-3)">
            <circle cx="356" cy="82" r="36" />
            <circle cx="512" cy="82" r="36" />
            <path d="M392 82q42-16 84 0" />
          </g>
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
