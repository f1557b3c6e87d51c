import { Menu, Text, useMantineColorScheme } from '@mantine/core';
import { useMutation, useSuspenseQuery } from '@tanstack/react-query';
import { Check, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { request } from '../api/client.ts';
import { sessionQuery, useMe } from '../api/session.ts';
import { chooseLanguage, LANGUAGES, type Language, language, t } from '../i18n/i18n.ts';
import { Failure } from '../ui/states.tsx';
import { DEMO_ROLES, demoSignInPath } from './demo-users.ts';
import { Initials } from './initials.tsx';

const SCHEMES = [
  ['auto', t('Same as the system')],
  ['light', t('Light')],
  ['dark', t('Dark')],
] as const;

const chosen = (is: boolean): object => ({ rightSection: is && <Check size={15} />, 'aria-current': is });

/** It starts open, since the first press of its button is what loads it. */
export function UserMenu({ children, onClose }: { children: ReactNode; onClose(): void }): ReactNode {
  const { user } = useMe();
  const { demoUsers } = useSuspenseQuery(sessionQuery).data;
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const signOut = useMutation({
    mutationFn: () => request('/auth/logout', { method: 'POST' }),
    onSuccess: () => location.assign('/'),
  });
  return (
    <>
      <Failure error={signOut.error} />
      <form id="switch-user" method="post" hidden />
      <Menu defaultOpened onClose={onClose} position="top-start" width={290}>
        <Menu.Target>{children}</Menu.Target>
        <Menu.Dropdown mah="calc(100dvh - 5rem)" style={{ overflowY: 'auto' }}>
          {demoUsers.length > 0 && <Menu.Label>{t('People in the demo')}</Menu.Label>}
          {demoUsers.map((each) => (
            <Menu.Item
              key={each.id}
              renderRoot={(props) => (
                <button {...props} type="submit" form="switch-user" formAction={demoSignInPath(each, '/')} />
              )}
              closeMenuOnClick={false}
              leftSection={<Initials name={each.name} size={28} />}
              {...chosen(each.id === user.id)}
            >
              {each.name}
              <Text size="xs" c="dimmed">
                {DEMO_ROLES[each.role]}
              </Text>
            </Menu.Item>
          ))}
          <Menu.Label>{t('Appearance')}</Menu.Label>
          {SCHEMES.map(([scheme, label]) => (
            <Menu.Item key={scheme} onClick={() => setColorScheme(scheme)} {...chosen(scheme === colorScheme)}>
              {label}
            </Menu.Item>
          ))}
          <Menu.Label>{t('Language')}</Menu.Label>
          {Object.entries(LANGUAGES).map(([tag, name]) => (
            <Menu.Item
              key={tag}
              lang={tag}
              onClick={() => chooseLanguage(tag as Language)}
              {...chosen(tag === language)}
            >
              {name}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<LogOut size={15} />} onClick={() => signOut.mutate()}>
            {t('Sign out')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
