import { expect, test } from 'vitest';
import { checkPage, PHONE, useDemo } from './support.ts';

const demo = useDemo({ model: false });

test('one click signs in to the demo, the menu switches user, and signing out ends the session', async () => {
  const page = await demo.open(undefined, '/chat');
  await checkPage(page, 'sign-in');
  await page.getByRole('button', { name: 'Amara Okafor' }).click();
  await page.getByRole('button', { name: 'Stop', exact: true }).waitFor();
  await page.getByRole('button', { name: 'Switch user' }).click();
  await checkPage(page, 'user-menu');
  await page.getByRole('menuitem', { name: 'Víctor Núñez' }).click();
  await page.getByRole('button', { name: 'Víctor Núñez' }).click();
  expect(await page.getByRole('button', { name: 'Stop', exact: true }).count()).toBe(0);
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Try the demo' }).waitFor();
  expect((await page.api('get', '/api/me')).error.code).toBe('unauthenticated');
});

test('an admin stops everything from a phone, everyone sees the banner, and only an admin resumes', async () => {
  const page = await demo.open('admin', '/', { viewport: PHONE });
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByLabel('Reason').fill('Checking an import');
  await checkPage(page, 'stop');
  await page.keyboard.press('Enter');
  await page.getByText('Everything is stopped.').waitFor();
  await checkPage(page, 'stopped');

  const other = await demo.open('rep', '/', { locale: 'pt-BR' });
  await other.getByText('Tudo está parado. Checking an import').waitFor();
  expect(await other.getByRole('alert').getByRole('button').count()).toBe(0);

  await page.getByRole('button', { name: 'Resume' }).click();
  await page.getByText('Everything is stopped.').waitFor({ state: 'detached' });
  expect(await page.api('get', '/api/stops')).toEqual([]);
});
