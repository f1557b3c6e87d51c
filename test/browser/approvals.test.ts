import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkPage, PHONE, useDemo } from './support.ts';

const demo = useDemo({ model: false });

const propose = (page, agent, tool, args) => page.api('post', `/api/agents/${agent}/calls`, { tool, args });
const newCases = () => demo.query("SELECT Id, AccountId FROM Case WHERE Status = 'New' AND AccountId != null LIMIT 2");
const statusOf = async ({ Id }) => (await demo.query(`SELECT Status FROM Case WHERE Id = '${Id}'`))[0].Status;

test('with no model, the tools run by form', async () => {
  const [open] = await newCases();
  const page = await demo.open('admin', '/chat/support');
  await page.getByText('Chat needs a model').waitFor();
  await page.getByRole('button', { name: 'Open cases' }).click();
  await page.getByLabel('Account id').fill(open.AccountId);
  await page.keyboard.press('Enter');
  await page.getByRole('cell', { name: open.Id.slice(0, 15) }).waitFor();
  await checkPage(page, 'tool-forms');
  await page.getByRole('button', { name: 'Update case status' }).click();
  await page.getByLabel('Id').fill(open.Id);
  await page.getByLabel('Status').selectOption('Working');
  await page.getByRole('button', { name: 'Review the change' }).click();
  await page.getByRole('button', { name: 'Approve' }).click();
  await page.getByText('Done', { exact: true }).waitFor();
  expect(await statusOf(open)).toBe('Working');
});

test('the inbox works on a phone and in Spanish, and a card that went stale is drawn again', async () => {
  const [denied, stale] = await newCases();
  const page = await demo.open('support', '/', { viewport: PHONE, locale: 'es-MX' });
  for (const { Id } of [denied, stale])
    await propose(page, 'support', 'update_case_status', { id: Id, Status: 'Closed' });
  await page.getByRole('button', { name: 'Menú' }).click();
  await page.getByRole('link', { name: 'Aprobaciones' }).click();
  const cards = page.getByRole('article', { name: /^Actualizar/ });
  await cards.nth(1).waitFor();
  await checkPage(page, 'inbox');

  await cards.first().getByRole('button', { name: 'Denegar' }).click();
  await page.keyboard.type('Sigue abierto');
  await page.keyboard.press('Enter');
  await cards.first().getByText('Denegada').waitFor();

  await demo.orgApi('PATCH', `sobjects/Case/${stale.Id}`, { Status: 'Escalated' });
  await page.getByRole('button', { name: 'Aprobar' }).click();
  await page.getByRole('button', { name: 'Generar una tarjeta nueva' }).click();
  await cards.nth(2).getByText('Escalated').waitFor();
  await page.getByRole('button', { name: 'Aprobar' }).click();
  await cards.nth(2).getByText('Hecho').waitFor();
  expect([await statusOf(denied), await statusOf(stale)]).toEqual(['New', 'Closed']);
});

test('a create whose answer was lost is settled beside the record that it made', async () => {
  const [{ AccountId }] = await newCases();
  const page = await demo.open('support');
  const { id } = await propose(page, 'support', 'open_new_case', { AccountId, Subject: 'Grinder hums' });
  await page.goto(`/approvals/${id}`);
  await demo.fault({ kind: 'drop-after-commit', on: 'write' });
  await page.getByRole('button', { name: 'Approve' }).click();
  await page.getByText('Outcome unknown').waitFor();
  const [made] = await demo.query("SELECT Id FROM Case WHERE Subject = 'Grinder hums'");
  await page.getByRole('cell', { name: made.Id }).waitFor();
  await checkPage(page, 'unknown');
  await page.getByLabel('It was applied', { exact: true }).check();
  await page.getByRole('button', { name: 'Record the outcome' }).click();
  await page.getByText('Done', { exact: true }).waitFor();
  expect((await page.api('get', `/api/calls/${id}`)).status).toBe('succeeded');
});

test('an import shows its dry run, survives a reload, and gives its rows to download', async () => {
  const page = await demo.open('admin', '/import');
  const rows = [
    'First name;Last name;Email;Title;Company',
    'Inês;Vale;ines@example.com;Buyer;',
    'Tom;Reed;tom@example.com;Chef;',
    'No;Mail;not an address;;',
  ].join('\n');
  await page.getByLabel('Import contacts').check();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'fair.csv', mimeType: 'text/csv', buffer: Buffer.from(rows) });
  await checkPage(page, 'import');
  await page.getByRole('button', { name: 'Start the dry run' }).click();
  await page.getByText('1 row is left out').waitFor();
  await page.reload();
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  await checkPage(page, 'import-dry-run');
  const imported = () => demo.query("SELECT Id FROM Contact WHERE Email IN ('ines@example.com', 'tom@example.com')");
  expect(await imported()).toEqual([]);

  await page.getByRole('button', { name: 'Approve' }).click();
  await page.getByRole('link', { name: 'Report of every row' }).waitFor();
  expect(await imported()).toHaveLength(2);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Rows to fix').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('not an address');
});

test('a large discount waits for a manager, and its requester can then undo it', async () => {
  const mine = `OwnerId = '${demo.org.users.rep.id}' AND IsClosed = false`;
  const read = () => demo.query(`SELECT Id, Discount_Percent__c FROM Opportunity WHERE ${mine} ORDER BY Id LIMIT 1`);
  const [deal] = await read();
  const rep = await demo.open('rep');
  const { id } = await propose(rep, 'sales', 'advance_deal', { id: deal.Id, Discount_Percent__c: 22 });
  await rep.goto(`/approvals/${id}`);
  await rep.getByRole('button', { name: 'Withdraw' }).waitFor();
  expect(await rep.getByRole('button', { name: 'Approve' }).count()).toBe(0);

  const manager = await demo.open('admin', '/approvals');
  const card = manager.getByRole('article').filter({ hasText: 'Discount above 20%' });
  await card.waitFor();
  await checkPage(manager, 'second-person');
  await card.getByRole('button', { name: 'Approve' }).click();
  await card.getByText('Done', { exact: true }).waitFor();
  expect(await read()).toMatchObject([{ Discount_Percent__c: 22 }]);

  await rep.getByRole('button', { name: 'Undo' }).click();
  await rep.getByRole('article', { name: /^Undo/ }).waitFor();
  await checkPage(rep, 'undo');
  await rep.getByRole('button', { name: 'Approve' }).click();
  await rep.getByText('Done', { exact: true }).waitFor();
  expect(await read()).toEqual([deal]);
});
