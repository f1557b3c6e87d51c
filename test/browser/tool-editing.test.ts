import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { allowOrigins, ECHO, useOtherServer } from '../support/other-server.ts';
import { checkPage, useDemo } from './support.ts';

/** The demo makes its home in here. */
const folder = mkdtempSync(join(tmpdir(), 'reins-builder-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const demo = useDemo({ model: false, env: { TMPDIR: folder } });
const other = useOtherServer();

const button = (page, name) => page.getByRole('button', { name, exact: true });
const description = (page) => page.getByLabel('Description', { exact: true });
const saved = (page, name) => page.api('get', `/api/definitions/tool/${name}`);

async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).fill(option);
  await page.getByRole('option', { name: option, exact: true }).click();
}

test('the editor completes and marks a query, the form outlives a reload, and the generator needs no model', async () => {
  const page = await demo.open('admin', '/tools');
  await page.getByRole('link', { name: /^open_cases/ }).waitFor();
  await checkPage(page, 'tools');
  await page.getByRole('link', { name: 'New tool' }).click();
  await page.getByRole('button', { name: 'File Mapping' }).waitFor();
  await checkPage(page, 'builder-kinds');
  await page.getByRole('button', { name: 'SOQL Template' }).click();
  await page.getByText('Locked to Read').waitFor();
  const editor = page.getByRole('textbox', { name: 'Query', exact: true });
  await editor.fill('SELECT Id FROM Case WHERE Account.Indus = :industry');
  await page.locator('.cm-lintRange-error', { hasText: 'Indus' }).waitFor();
  await editor.fill('SELECT Id FROM Case WHERE Account.Ind');
  await page.keyboard.type('u');
  await page.getByRole('option', { name: /^Industry/ }).click();
  await page.keyboard.type(' = :industry');
  await page.locator('pre', { hasText: '"industry"' }).waitFor();

  await page.reload();
  await page.getByText('Your unsaved changes are back').waitFor();
  expect(await editor.innerText()).toBe('SELECT Id FROM Case WHERE Account.Industry = :industry');
  await page.getByText('No model is configured, so nothing here uses AI').waitFor();
  await page.getByLabel('A query to start from').fill("SELECT Id FROM Lead WHERE Company LIKE '%Café%'");
  await button(page, 'Generate').click();
  await page.getByText('Derived from your org, without a model.').waitFor();
  expect(await editor.innerText()).toBe('SELECT Id FROM Lead WHERE Company LIKE :company');
  await checkPage(page, 'builder-derived');
});

test('a record action is built by hand, survives a conflict, is restored, and is retired', async () => {
  const page = await demo.open('admin', '/tools/new', { expectErrors: /status of 409/ });
  await page.getByRole('button', { name: 'Record Action' }).click();
  await page.getByLabel('Name', { exact: true }).fill('set priority');
  await description(page).fill('Set the priority of a case.');
  await choose(page, 'Object', 'Case');
  await choose(page, 'Fields that it may write', 'Priority');
  await page.keyboard.press('Escape');
  await page.getByRole('article').waitFor();
  await checkPage(page, 'builder-record-action');
  await button(page, 'Save and deploy').click();
  await page.getByText('Live in the org').waitFor();
  const { definition } = await saved(page, 'set_priority');
  expect(definition).toMatchObject({ object: 'Case', operation: 'update', fields: { Priority: {} } });

  await description(page).fill('Mine.');
  await page.api('post', '/api/definitions', { definition: { ...definition, description: 'Theirs.' }, baseVersion: 1 });
  await button(page, 'Save and deploy').click();
  await page.locator('del', { hasText: 'Theirs.' }).scrollIntoViewIfNeeded();
  await checkPage(page, 'builder-conflict');
  expect((await saved(page, 'set_priority')).definition.description).toBe('Theirs.');
  await button(page, 'Save mine over theirs').click();
  await page.getByText(/^Version 3, saved/).waitFor();

  await button(page, 'Versions').click();
  await page.getByLabel('Compare').selectOption('1');
  await page.locator('ins', { hasText: 'Mine.' }).waitFor();
  await checkPage(page, 'builder-versions');
  await button(page, 'Restore version 1').click();
  await page.getByText(/^Version 4, saved/).waitFor();
  expect(await description(page).inputValue()).toBe(definition.description);
  await button(page, 'Retire').click();
  await button(page, 'Retire the tool').click();
  await page.getByText('This tool is retired').waitFor();
});

test('a failed deploy gives its reason, leaves the tool saved, and can be tried again', async () => {
  const page = await demo.open('admin', '/tools/new');
  await page.getByRole('button', { name: /^Flow/ }).click();
  await page.getByLabel('Name', { exact: true }).fill('escalate');
  await description(page).fill('Escalate a case.');
  await choose(page, 'Flow', 'Escalate_Case');
  await demo.fault({ kind: 'quota', on: 'write' });
  await button(page, 'Save and deploy').click();
  await page.getByText('Deploy failed').waitFor();
  await page.getByRole('alert').waitFor();
  await checkPage(page, 'builder-deploy-failed');
  await button(page, 'Retry the deploy').click();
  await page.getByText('Live in the org').waitFor();
});

test("another server is registered, one of its tools is picked, and the server's change is accepted", async () => {
  const home = readdirSync(folder).find((name) => name.startsWith('reins-demo-'));
  allowOrigins(join(folder, home), [other.url]);
  const page = await demo.open('admin', '/tools/new');
  await page.getByRole('button', { name: 'MCP Tool' }).click();
  await button(page, 'Register a server').click();
  await page.getByRole('dialog').getByLabel('Name').fill('billing');
  await page.getByLabel('Address').fill(other.url);
  await button(page, 'Register').click();
  await page.getByLabel('Its tool').selectOption('echo');
  await button(page, 'Save and deploy').click();
  await page.getByText('Live in the org').waitFor();

  other.tools = [{ ...ECHO, description: 'Repeat a text, loudly.' }];
  await page.reload();
  await page.locator('ins', { hasText: 'loudly' }).scrollIntoViewIfNeeded();
  await checkPage(page, 'builder-mcp');
  await button(page, 'Accept the change').click();
  await page.getByText(/^Version 2, saved/).waitFor();
  expect((await saved(page, 'billing_echo')).definition.pinned.description).toBe('Repeat a text, loudly.');
});

test('a bundle is exported, refused while it does not fit the org, and imported after its diff', async () => {
  const page = await demo.open('admin', '/tools/bundle');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download the bundle').click()]);
  const bundle = readFileSync(await download.path(), 'utf8');
  const offer = (field) => {
    const text = `${bundle}---\n{ tool: brought, kind: soql-template, description: Leads., query: SELECT ${field} FROM Lead }`;
    return page
      .locator('input[type=file]')
      .setInputFiles({ name: 'b.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });
  };
  await offer('Missing__c');
  await page.getByRole('alert').getByText('Missing__c').waitFor();
  expect(await button(page, 'Import 1 change').isDisabled()).toBe(true);
  await offer('Company');
  await page.locator('ins', { hasText: 'SELECT Company' }).waitFor();
  await checkPage(page, 'bundle');
  await button(page, 'Import 1 change').click();
  await page.getByText('The bundle is imported').waitFor();
  expect((await saved(page, 'brought')).version).toBe(1);
});
