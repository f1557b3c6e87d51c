import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { checkPage, useDemo } from './support.ts';

const demo = useDemo();

const calling = (name, args) => ({ calls: [{ name, args }] });
const first = async (soql) => (await demo.query(soql))[0];

async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

test('a chat about a record reads, holds a change through a reload, and goes on after approval by keyboard', async () => {
  const open = await first(
    "SELECT Id, Subject, AccountId, Account.Name FROM Case WHERE Status = 'New' AND AccountId != null",
  );
  const status = async () => (await first(`SELECT Status FROM Case WHERE Id = '${open.Id}'`)).Status;
  demo.model.script(
    calling('open_cases', { account_id: open.AccountId }),
    { text: `I will close **${open.Subject}**.`, ...calling('update_case_status', { id: open.Id, Status: 'Closed' }) },
    'The case is closed.',
  );
  const page = await demo.open('support', `/chat/support?record=${open.AccountId}`);
  await page.getByText(`Account: ${open.Account.Name}`).waitFor();
  await checkPage(page, 'chat-new');
  await say(page, 'Close the newest case');
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  expect(demo.model.requests[0].raw).toContain(open.AccountId.slice(0, 15));

  await page.reload();
  await page.locator('strong', { hasText: open.Subject }).waitFor();
  await page.getByText('Open cases').click();
  await page.getByRole('cell', { name: open.Subject }).waitFor();
  expect(await page.getByRole('article').innerText()).toMatch(/Status\s+New\s+becomes\s+Closed/);
  await checkPage(page, 'chat-card');
  expect(await status()).toBe('New');

  await page.getByRole('textbox', { name: 'Message' }).focus();
  for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
  await page.getByText('The case is closed.').waitFor();
  expect(await status()).toBe('Closed');
  expect(await page.getByRole('article').getByRole('status').innerText()).toBe('Done');

  await page.getByRole('link', { name: 'History' }).click();
  await page.getByRole('link', { name: 'Close the newest case' }).waitFor();
  await checkPage(page, 'chat-home');
});

test('thirty changes are one table, and unticked rows stay as they were', async () => {
  const contacts = await demo.query('SELECT Id, Name FROM Contact ORDER BY Name LIMIT 30');
  const records = contacts.map(({ Id }) => ({ Id, Department: 'Purchasing' }));
  demo.model.script(calling('update_records', { object: 'Contact', records }), 'They are moved.');
  const page = await demo.open('admin', '/chat/assistant');
  await say(page, 'Move them to Purchasing');
  for (const { Name } of contacts.slice(0, 2)) await page.getByRole('checkbox', { name: `Keep ${Name}` }).uncheck();
  expect(await page.getByRole('row').count()).toBe(31);
  expect(await page.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  await checkPage(page, 'chat-table');
  await page.getByRole('button', { name: 'Make a new plan with 28 of 30' }).click();
  await page.getByRole('article', { name: 'Update 28 Contacts' }).getByRole('button', { name: 'Approve' }).click();
  await page.getByText('They are moved.').waitFor();
  const moved = await demo.query("SELECT Id FROM Contact WHERE Department = 'Purchasing' ORDER BY Name");
  expect(moved.map(({ Id }) => Id)).toEqual(contacts.slice(2).map(({ Id }) => Id));

  await page.getByRole('button', { name: 'Undo all' }).click();
  await page.getByRole('article', { name: /^Undo/ }).getByRole('button', { name: 'Approve' }).click();
  await page.getByText('Done', { exact: true }).waitFor();
  expect(await demo.query("SELECT Id FROM Contact WHERE Department = 'Purchasing'")).toEqual([]);
});

test("a viewer's permission error is explained, and the conversation goes on with an attachment", async () => {
  const { Id } = await first("SELECT Id FROM Case WHERE Status = 'New'");
  demo.model.script(
    calling('update_case_status', { id: Id, Status: 'Closed' }),
    'You may not change cases.',
    'Got it.',
  );
  const page = await demo.open('viewer', '/chat/support');
  await say(page, 'Close that case');
  await page.getByText('You may not change cases.').waitFor();
  expect(await page.getByRole('alert').innerText()).toMatch(/may not|cannot|permission/);
  await page.locator('input[type=file]').setInputFiles('demo/files/delivery.csv');
  await say(page, 'Then read this');
  await page.getByText('Got it.').waitFor();
  expect(demo.model.requests.at(-1).raw).toContain('delivery.csv');
  await checkPage(page, 'chat-refused');
});

test('a reload in the middle of a turn loses nothing, and a failed turn can be tried again', async () => {
  let answer;
  const asked = new Promise((resolve) => {
    answer = resolve;
  });
  demo.model.script(() => asked, { error: { status: 400, message: 'Not now.' } }, 'Here again.');
  const page = await demo.open('rep', '/chat/sales');
  await say(page, 'Think it over');
  await page.waitForURL(/conversation=/);
  await page.reload();
  await page.getByText('Think it over').waitFor();
  answer('I have thought.');
  await page.getByText('I have thought.').waitFor();
  await say(page, 'And now?');
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('Here again.').waitFor();
});

test('a model that repeats the images and links planted in a lead causes no request, and no link but to a record', async () => {
  const heard = [];
  const listener = createServer((_, response) => response.end()).on('connection', () => heard.push('a connection'));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  const away = `http://127.0.0.1:${listener.address().port}`;
  const planted = [
    `![logo](${away}/image) [Click here](${away}/link) <${away}/auto> ${away}/bare ![ref][1] note[^1]`,
    `<img src="${away}/html"> <a href="${away}/anchor">here</a> <link rel="prefetch" href="${away}/prefetch">`,
    `[1]: ${away}/reference`,
    '[^1]: A footnote',
  ].join('\n\n');
  const { id } = await demo.orgApi('POST', 'sobjects/Lead', {
    LastName: 'Planted',
    Company: 'Acme',
    Description: planted,
  });
  demo.model.script(calling('get_record', { id }), {
    text: `About ${id}:\n\n${planted}`,
    ...calling('post_to_chatter', { record_id: id, text: planted }),
  });
  const page = await demo.open('admin', '/chat/assistant');
  // The practice org has no record pages to link to, so this one passes for a sandbox.
  const me = await page.api('get', '/api/me');
  me.user.org.environment = 'sandbox';
  await page.route('/api/me', (route) => route.fulfill({ json: me }));
  await page.reload();
  await say(page, 'Read the new lead');
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  await page.getByText(/outsiders can write.*Lead.Description/).waitFor();
  await page.getByText('[Image not shown: logo]').waitFor();
  await page.getByText('Get record').first().click();
  await page
    .getByText(/^Click here|Click here \(http/)
    .first()
    .click();

  const log = page.getByRole('log');
  const links = await log.locator('a').evaluateAll((all) => all.map((link) => link.href));
  expect(links).toContain(`${me.user.org.url}/${id}`);
  expect(links.filter((href) => !new RegExp(`^${me.user.org.url}/\\w{15,18}$`).test(href))).toEqual([]);
  expect(await log.locator('img, link, iframe, script').count()).toBe(0);
  await checkPage(page, 'chat-inert');
  expect(heard).toEqual([]);
});
