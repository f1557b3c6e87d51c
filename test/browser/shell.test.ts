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

test('the first page, with its font, takes less than 250 KB', async () => {
  const page = await demo.open('admin', '/chat');
  await page.getByRole('link', { name: 'Support' }).waitFor();
  await page.evaluate(() => document.fonts.ready);
  const sizes = await page.evaluate(() => performance.getEntriesByType('resource').map((file) => file.encodedBodySize));
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(100_000);
  expect(total).toBeLessThan(250_000);
});

test('the keyboard reaches the page, the menu and the stop switch, and gets its place back', async () => {
  const page = await demo.open('admin', '/approvals');
  await page.getByText('Nothing is waiting for you').waitFor();
  await checkPage(page, 'inbox-empty');
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Tab', 'Tab', 'Enter');
  await page.getByLabel('Reason').and(page.locator(':focus')).waitFor();
  await press('Escape');
  await expect.poll(focused).toBe('Stop');
  await press('Shift+Tab', 'Shift+Tab', 'Enter');
  await expect.poll(focused).toBe('page');
  await press('Shift+Tab', 'Enter');
  await page.locator('[role=menu]:focus-within').waitFor();
  await press('Escape');
  await page.getByRole('button', { name: 'Switch user' }).and(page.locator(':focus')).waitFor();
});
