import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkPage, useDemo } from './support.ts';

const demo = useDemo();

test('an admin replays calls before saving an agent or a tool', async () => {
  const [{ Id: id }] = await demo.query("SELECT Id FROM Case WHERE Status = 'New' LIMIT 1");
  const support = await demo.open('support');
  await support.api('post', '/api/agents/support/calls', {
    tool: 'update_case_status',
    args: { id, Status: 'Closed' },
  });
  await support.api('post', '/api/agents/support/calls', { tool: 'find_accounts', args: { name: 'Aurora' } });

  const page = await demo.open('admin', '/agents/support');
  await page.getByText('Admins only').click();
  await page.getByRole('button', { name: 'Replay recent calls' }).click();
  await page.getByText('Calls that would go differently: 2 of 2').waitFor();
  expect(await page.getByRole('row', { name: /update_case_status/ }).textContent()).toMatch(
    /Held for approval.*Refused/,
  );
  await checkPage(page, 'replay');

  const builder = await demo.open('admin', '/tools/edit/find_accounts');
  await builder
    .getByRole('textbox', { name: /^Description/ })
    .first()
    .fill('Find accounts by part of their name.');
  await builder.getByRole('button', { name: 'Replay recent calls' }).click();
  await builder.getByText('Calls that would go differently: 0 of 1').waitFor();
});

test('the debugger saves a conversation as test cases, and says what they hold', async () => {
  const page = await demo.open('admin');
  demo.model.script({ calls: [{ name: 'find_accounts', args: { name: 'Aurora' } }] }, 'It is in São Paulo.');
  const data = { agent: 'support', text: 'Where is Aurora?' };
  await page.request.post('/api/conversations', { headers: { origin: demo.url }, data });
  const [{ id }] = await page.api('get', '/api/conversations');
  await page.goto(`/debugger/${id}`);
  await page.getByRole('button', { name: 'Save as a test case' }).click();
  await page.getByText('This holds real text from the conversation and its records', { exact: true }).waitFor();
  await checkPage(page, 'save-case');
  const saving = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download' }).click();
  expect(readFileSync(await (await saving).path(), 'utf8')).toContain('- call: find_accounts');
});
