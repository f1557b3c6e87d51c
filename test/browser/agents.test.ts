import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkPage, useDemo } from './support.ts';

const demo = useDemo({ env: { REINS_MODEL_PRICE: '3,15' } });

const click = (page, role, name) => page.getByRole(role, { name, exact: true }).click();
const saved = (page, name) => page.api('get', `/api/definitions/agent/${name}`);

async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await click(page, 'option', option);
}

async function save(page, version) {
  await click(page, 'button', 'Save');
  await page.getByText(`Saved as version ${version}`).waitFor();
}

test('a new agent gets tools and limits, with its cost and what it widens shown before it is saved', async () => {
  const page = await demo.open('admin', '/agents?assign=open_cases');
  await page.getByRole('link', { name: 'Support' }).waitFor();
  await checkPage(page, 'agents');
  await click(page, 'button', 'New agent');
  await page.getByRole('textbox', { name: 'Name' }).fill('triage');
  await click(page, 'button', 'Create');
  await choose(page, 'Add a tool', 'update_case_status');
  await page.getByText(/can now update Case/).waitFor();
  const total = await page.getByRole('region', { name: 'Tools' }).getByRole('status').innerText();
  await checkPage(page, 'agent-tools');
  await save(page, 2);
  const { tokens } = await page.api('get', '/api/agents/triage/impact');
  expect(total).toContain(`≈ ${tokens.toLocaleString('en-US')}\n`);

  await page.getByLabel('Most rounds').fill('99');
  await page
    .getByRole('alert')
    .getByText(/from 3 to 25/)
    .waitFor();
  await page.getByLabel('Most rounds').fill('');

  await click(page, 'tab', 'Access and budgets');
  await page.getByRole('switch', { name: 'Close every object' }).check();
  await choose(page, 'Open an object', 'Case');
  await page.getByRole('checkbox', { name: 'Update' }).check();
  await choose(page, 'Fields hidden from the model', 'Description');
  await page.getByLabel('Only records where').fill("Origin != 'Phone'");
  await page.getByLabel('Records written').fill('20');
  await checkPage(page, 'agent-access');
  await click(page, 'tab', 'Approval rules');
  await click(page, 'button', 'Add a rule');
  await page.getByLabel('Reason').fill('Closing a case');
  await page.getByRole('combobox', { name: 'Object' }).fill('Case');
  await page.getByLabel('Condition').fill("new.Status == 'Closed'");
  await save(page, 3);
  await checkPage(page, 'agent-rules');
  expect((await saved(page, 'triage')).definition).toEqual({
    agent: 'triage',
    tools: ['open_cases', 'update_case_status'],
    access: { Case: { operations: ['read', 'update'], masked: ['Description'], where: "Origin != 'Phone'" } },
    budgets: { recordsWrittenPerDay: 20 },
    approvalRules: [
      { name: 'Closing a case', object: 'Case', when: "new.Status == 'Closed'", approval: 'second-person' },
    ],
  });
  await click(page, 'tab', 'Worst case');
  await page.getByRole('row', { name: /Case Update .*Origin != 'Phone'/ }).waitFor();
  await checkPage(page, 'agent-worst-case');

  await click(page, 'tab', 'Tools');
  await choose(page, 'Tool', 'open_cases');
  await page.getByRole('combobox', { name: 'User' }).click();
  await page.getByRole('option', { name: /viewer/ }).click();
  await click(page, 'button', 'Explain');
  await page.getByText('is not in the audience').waitFor();
});

test("a second admin's save is shown, and both changes can be kept", async () => {
  const page = await demo.open('admin', '/agents/sales', { expectErrors: /status of 409/ });
  await page.getByLabel('Prompt').waitFor();
  await checkPage(page, 'agent-basics');
  await page.getByLabel('Prompt').fill('Be brief.');
  const { definition, version } = await saved(page, 'sales');
  await page.api('post', '/api/definitions', { definition: { ...definition, maxTools: 40 }, baseVersion: version });
  await click(page, 'button', 'Save');
  await page.getByText('They changed: maxTools').waitFor();
  await checkPage(page, 'agent-conflict');
  await click(page, 'button', 'Keep my changes on top');
  await save(page, version + 2);
  expect((await saved(page, 'sales')).definition).toMatchObject({ prompt: 'Be brief.', maxTools: 40 });
});

test('a call is found in the debugger, the audit and the insights, and undone while its agent is stopped', async () => {
  const [open] = await demo.query("SELECT Id, AccountId FROM Case WHERE Status = 'New' AND AccountId != null");
  demo.model.script(
    { calls: [{ name: 'open_cases', args: { account_id: open.AccountId } }] },
    { text: 'I will close it.', calls: [{ name: 'update_case_status', args: { id: open.Id, Status: 'Closed' } }] },
    'The case is closed.',
  );
  const page = await demo.open('admin', '/chat/support');
  await page.getByRole('textbox', { name: 'Message' }).fill('Close the newest case');
  await page.keyboard.press('Enter');
  await click(page, 'button', 'Approve');
  await page.getByText('The case is closed.').waitFor();
  await page.api('post', '/api/agents/support/calls', { tool: 'delete_records', args: {} });

  await click(page, 'link', 'Debug');
  await page
    .getByRole('region', { name: 'update_case_status', exact: true })
    .getByText(/Approved by/)
    .waitFor();
  await page.getByRole('region', { name: 'open_cases' }).getByText('Requests to the org').click();
  await checkPage(page, 'debugger-timeline');
  await page.getByText('The exact request').first().click();
  await page.getByText('Its hash matches').waitFor();
  const shown = await page.getByRole('region', { name: 'Model' }).locator('pre').innerText();
  expect(JSON.parse(shown)).toEqual(demo.model.requests[0].body);

  await click(page, 'link', 'Debugger');
  await page.getByRole('link', { name: 'Close the newest case' }).waitFor();
  await click(page, 'tab', 'Calls');
  await page.getByRole('row', { name: /delete_records Refused Support · API/ }).waitFor();
  await checkPage(page, 'debugger-calls');
  await click(page, 'link', 'delete_records');
  await page.getByText('Refused before it ran.').waitFor();
  await checkPage(page, 'debugger-call');

  await click(page, 'link', 'Audit');
  await page.getByLabel('Record id').fill(open.Id);
  await click(page, 'button', 'Search');
  await page.getByRole('cell', { name: 'open_cases' }).waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'call.approved' }).waitFor();
  await click(page, 'button', 'Verify');
  await page.getByText(/entries are intact/).waitFor();
  await checkPage(page, 'audit');
  await click(page, 'button', 'Export');
  const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'menuitem', 'CSV')]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect([csv.includes('update_case_status'), csv.includes('delete_records')]).toEqual([true, false]);

  await click(page, 'link', 'Insights');
  await page
    .getByRole('group', { name: 'By agent' })
    .getByRole('row', { name: /Support 3 0% 33.3%/ })
    .waitFor();
  await page.locator('.recharts-bar-rectangle path').first().waitFor();
  await checkPage(page, 'insights');
  await page.getByRole('group', { name: 'By tool' }).scrollIntoViewIfNeeded();
  await checkPage(page, 'insights-tables');

  await page.goto('/agents/support?tab=incident');
  await click(page, 'button', 'Stop this agent');
  await page.getByText('The agent support is stopped.').waitFor();
  await page.getByLabel('From').fill('2020-01-01T00:00');
  await checkPage(page, 'agent-incident');
  await click(page, 'button', 'Prepare the undo');
  await click(page, 'button', 'Approve');
  await expect
    .poll(async () => (await demo.query(`SELECT Status FROM Case WHERE Id = '${open.Id}'`))[0].Status, {
      timeout: 20_000,
    })
    .toBe('New');
});
