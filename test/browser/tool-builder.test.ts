import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { syntaxErrorsIn } from '../support/apex-syntax.ts';
import { checkPage, useDemo } from './support.ts';

const demo = useDemo();

const button = (page, name) => page.getByRole('button', { name, exact: true });
const step = (page, name) => page.getByRole('region', { name, exact: true });
const first = async (soql) => (await demo.query(soql))[0];

async function generate(page, wish, ...answers) {
  demo.model.script(...answers.map((answer) => JSON.stringify(answer)));
  await page.getByLabel('What should the tool do?').fill(wish);
  await button(page, 'Generate').click();
  await page.getByText('The form is filled in').waitFor();
}

async function begin(kind) {
  const page = await demo.open('admin', '/tools/new');
  await page.getByRole('button', { name: kind }).click();
  return page;
}

/** Saves, follows the deploy, and gives the tool to an agent whose access is not narrowed. */
async function putToUse(page, tool) {
  expect((await page.api('get', '/api/tools')).map(({ name }) => name)).not.toContain(tool);
  await button(page, 'Save and deploy').click();
  await page.getByText('Live in the org').waitFor();
  await page.getByText('No agent has this tool yet.').waitFor();
  if (tool === 'cases_by_status') await checkPage(page, 'builder-saved');
  await page.getByRole('link', { name: 'Assign to an agent' }).click();
  await page.locator('main a[href^="/agents/assistant"]').click();
  await button(page, 'Save').click();
  await page.getByText(/Saved as version/).waitFor();
  await page.goto('/chat/assistant');
}

async function chat(page, tool, args, { approve = true } = {}) {
  demo.model.script((request) => ({ calls: [{ name: tool, args: args(request) }] }), 'That is done.');
  await page.getByRole('textbox', { name: 'Message' }).fill('Go ahead');
  await page.keyboard.press('Enter');
  const [approval, end] = [button(page, 'Approve'), page.getByText('That is done.')];
  await approval.or(end).waitFor();
  expect(await approval.isVisible(), await page.getByRole('log').innerText()).toBe(approve);
  if (approve) await approval.click();
  await end.waitFor();
  const [call] = await page.api('get', `/api/calls?tool=${tool}&channel=chat`);
  expect(call.status, call.text).toBe('succeeded');
  await page.goto(`/debugger/${call.conversationId}`);
  await step(page, tool).waitFor();
}

test("a SOQL template goes from a description to chat, and the model gets the panel's very JSON", async () => {
  const page = await begin('SOQL Template');
  const answer = {
    tool: 'cases_by_status',
    description: 'List cases that have one status. Use it to see a queue. Does not change them.',
    query: 'SELECT Id, CaseNumber, Subject\nFROM Case\nWHERE Status = :status AND Subject LIKE :topic',
    inputs: { status: { description: 'The status' }, topic: { description: 'A word in the subject', optional: true } },
  };
  const misspelt = { ...answer, query: answer.query.replace('Subject', 'Title') };
  await generate(page, 'Cases by status', { objects: ['Case'] }, misspelt, answer);
  await page.getByText('It was repaired once.').waitFor();
  await page.getByLabel('Description', { exact: true }).pressSequentially(' Shows 50 at a time.');
  const json = step(page, 'Impact').locator('pre', { hasText: 'at a time.' });
  const shown = JSON.parse(await json.textContent());
  await step(page, 'Details').evaluate((details) => details.scrollIntoView());
  await checkPage(page, 'builder-soql');

  await button(page, 'Try it').click();
  await page.getByRole('dialog').getByLabel('Status').selectOption('New');
  await button(page, 'Run').click();
  await page.getByRole('columnheader', { name: 'Case number' }).waitFor();
  await checkPage(page, 'builder-try');
  await page.keyboard.press('Escape');

  await putToUse(page, answer.tool);
  await chat(page, answer.tool, () => ({ status: 'New' }), { approve: false });
  // The last tool of a request also carries a cache mark.
  const { cache_control, ...sent } = demo.model.requests.at(-1).body.tools.find(({ name }) => name === answer.tool);
  expect(JSON.stringify(sent)).toBe(JSON.stringify(shown));
});

test('an Apex tool is a draft with a skeleton until its class is in the org, and then runs once approved', async () => {
  const page = await begin('Apex Class');
  const inputs = [
    { name: 'opportunityId', type: 'Id', object: 'Opportunity', required: true, description: 'The renewal' },
  ];
  const answer = {
    tool: 'quote_renewal',
    description: 'Send a renewal quote. Use when asked.',
    class: 'QuoteIt',
    inputs,
  };
  await generate(page, 'Send the quote for a renewal', answer);
  await button(page, 'Save as a draft').waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'QuoteIt.cls').click()]);
  const source = readFileSync(await download.path(), 'utf8');
  expect([source, syntaxErrorsIn(source)]).toEqual([expect.stringContaining('public Id opportunityId;'), []]);
  await checkPage(page, 'builder-apex-draft');

  await page.getByRole('combobox', { name: 'Class', exact: true }).fill('SendRenewalQuote');
  await page.keyboard.press('Tab');
  await step(page, 'Impact').getByText('The approval card').waitFor();
  await checkPage(page, 'builder-apex');
  await putToUse(page, answer.tool);
  const { Id } = await first("SELECT Id FROM Opportunity WHERE Name LIKE '%Renewal%' AND IsClosed = false");
  await chat(page, answer.tool, () => ({ opportunityId: Id }));
});

test('a file mapping goes from a sample file to an approved import', async () => {
  const page = await begin('File Mapping');
  const buffer = Buffer.from('Sobrenome;Correio;Crachá\nQuintela;quintela@example.com;A-1\n');
  const file = { name: 'feira.csv', mimeType: 'text/csv', buffer };
  await page.locator('input[type=file]').setInputFiles(file);
  const answer = {
    tool: 'import_fair',
    description: 'Add or update contacts from a fair. Use when such a list is attached.',
    object: 'Contact',
    operation: 'upsert',
    matchKey: 'Email',
    columns: { Sobrenome: 'LastName', Correio: 'Email' },
  };
  await generate(page, 'Contacts from a fair', { objects: ['Contact'] }, answer);
  await page.getByRole('combobox', { name: 'Crachá' }).fill('Department');
  await page.keyboard.press('Tab');
  await step(page, 'Impact').getByRole('article').getByText('Department').waitFor();
  await checkPage(page, 'builder-mapping');
  await putToUse(page, answer.tool);
  await page.locator('input[type=file]').setInputFiles(file);
  await chat(page, answer.tool, ({ raw }) => ({ file: /handle\W+(file_\w+)/.exec(raw)[1] }));
  expect(await first("SELECT Department FROM Contact WHERE LastName = 'Quintela'")).toMatchObject({
    Department: 'A-1',
  });
});
