import { afterAll, beforeAll, expect, test } from 'vitest';
import { MOCK_MODEL_KEY, startMockModel } from '../support/mock-model.ts';
import { allowOrigins } from '../support/other-server.ts';
import { checkPage, useDemo } from './support.ts';

const demo = useDemo({ model: false });
let model;
beforeAll(async () => {
  model = await startMockModel();
  model.otherwise(() => 'OK');
});
afterAll(() => model.close());

const click = (page, role, name) => page.getByRole(role, { name, exact: true }).click();

test('the checklist leads to the model, which is tested, saved and then used in chat', async () => {
  allowOrigins(demo.home, [model.url]);
  const page = await demo.open('admin', '/setup');
  await page.getByText('3 of 5 done').waitFor();
  await checkPage(page, 'first-run');
  await click(page, 'link', 'Set up the model');
  await page.getByLabel('Model name').fill('mock');
  await page.getByLabel('Address').fill(model.url);
  await page.getByLabel('API key').fill(MOCK_MODEL_KEY);
  await click(page, 'button', 'Test');
  await page.getByText('The model answered in').waitFor();
  await click(page, 'button', 'Save');
  await page.getByText('New messages go to anthropic:mock').waitFor();
  await checkPage(page, 'model');
  expect(await page.getByLabel('API key').inputValue()).toBe('');
  await click(page, 'link', 'Get started');
  await page.getByText('4 of 5 done').waitFor();

  await page.goto('/chat/support');
  await page.getByRole('textbox', { name: 'Message' }).fill('Hello');
  await page.keyboard.press('Enter');
  await page.getByText('OK', { exact: true }).waitFor();
  expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual([MOCK_MODEL_KEY, MOCK_MODEL_KEY]);
});

test('a key is shown once, works, and stops working when it is revoked', async () => {
  const page = await demo.open('rep', '/keys');
  await click(page, 'button', 'New key');
  await page.getByRole('textbox', { name: 'Name' }).fill('Nightly report');
  await click(page, 'button', 'Create');
  const headers = { authorization: `Bearer ${await page.locator('pre').innerText()}` };
  const status = async () => (await fetch(`${demo.url}/api/me`, { headers })).status;
  expect(await status()).toBe(200);
  await click(page, 'button', 'Close');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await checkPage(page, 'keys');
  page.once('dialog', (dialog) => dialog.accept());
  await click(page, 'button', 'Revoke');
  await page.getByText('Nightly report').waitFor({ state: 'detached' });
  expect(await status()).toBe(401);
});
