import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { useHarness } from '../../../test/support/harness.ts';
import { agentImpact } from './agent-impact.ts';
import { findWidenings } from './widenings.ts';

const harness = useHarness();

const description = 'Does one narrow thing, and nothing besides.';
const TOOLS = {
  cases: { kind: 'soql-template', query: 'SELECT Id, Subject FROM Case' },
  close: {
    kind: 'record-action',
    object: 'Case',
    operation: 'update',
    fields: { Status: {} },
    where: "Priority = 'Low'",
  },
  quote: { kind: 'apex-class', class: 'SendRenewalQuote', effects: ['send'] },
};
const CASE = { operations: ['read', 'update'], where: "Origin != 'Phone'" };
const CONTACT = { operations: ['read'], fields: ['Name', 'Title'], masked: ['Email'] };
const RULE = { name: 'Managers', tools: ['close'], approval: 'second-person', approvers: { groups: ['Managers'] } };
const AGENT = {
  agent: 'test',
  tools: ['cases', 'close', 'quote', 'get_record'],
  access: { Case: CASE, Contact: CONTACT },
  approvalRules: [RULE],
};

function yaml({ toolChanges = {}, objects = {}, ...agent } = {}) {
  const tools = Object.entries(TOOLS).map(([tool, own]) => ({ tool, description, ...own, ...toolChanges[tool] }));
  const documents = [...tools, { ...AGENT, access: { ...AGENT.access, ...objects }, ...agent }];
  return documents.map((document) => JSON.stringify(document)).join('\n---\n');
}

async function widenings(change, org, base = {}) {
  const [before, after] = [base, change].map((each) => [{ path: 'a.yaml', text: yaml(each) }]);
  return (await findWidenings(harness.store, org, { before, after })).map(({ message }) => message).join('\n');
}

test.each([
  [{ access: undefined }, 'read any object'],
  [{ objects: { Lead: { operations: ['read'] } } }, 'read Lead'],
  [{ objects: { Contact: { ...CONTACT, fields: ['Name', 'Title', 'Phone'] } } }, 'read Contact: Phone'],
  [{ objects: { Contact: { operations: ['read'], fields: ['Email'] } } }, 'read Contact: Email'],
  [{ objects: { Case: { ...CASE, where: "Origin != 'Phone' OR Status = 'New'" } } }, "Status = 'New'"],
  [{ toolChanges: { close: { where: undefined } } }, 'close'],
  [{ toolChanges: { close: { fields: { Status: {}, OwnerId: {} } } } }, 'close'],
  [{ tools: [...AGENT.tools, 'update_records'] }, 'update_records'],
  [{ tools: [...AGENT.tools, 'send_email'] }, 'send_email it can now send'],
  [{ beyondAccess: ['quote'] }, 'quote may now reach beyond'],
  [{ budgets: { sendsPerDay: 101 } }, 'sendsPerDay rises from 100 to 101'],
  [{ approvalRules: [] }, '"Managers" (second-person) is removed'],
  [{ approvalRules: [{ ...RULE, approvers: undefined }] }, '"Managers"'],
  [{ approvalRules: [{ ...RULE, when: 'false' }] }, '"Managers"'],
  [{ approvalRules: [RULE, { name: 'All', approval: 'automatic' }] }, 'without a person'],
  [{ untrusted: { trustedFields: ['Case.*'] } }, 'trusts the text of Case.*'],
  [{ audience: 'everyone' }, 'Everyone'],
])('%j is wider, with an org or without', async (change, said) => {
  expect(await widenings(change, harness.reader())).toContain(said);
  expect(await widenings(change, undefined)).toContain(said);
});

test.each([
  {},
  { tools: ['cases'] },
  { objects: { Contact: { ...CONTACT, fields: ['Name'] } } },
  { objects: { Case: { ...CASE, where: "Status = 'New' AND (origin != 'Phone')" } } },
  { budgets: { sendsPerDay: 1, callsPerDay: { cases: 5 } } },
  { approvalRules: [{ name: 'Never', approval: 'refuse' }] },
  { toolChanges: { cases: { description: 'Reworded, and no more than that.' } } },
])('%j is no wider, with an org or without', async (change) => {
  expect(await widenings(change, harness.reader())).toBe('');
  expect(await widenings(change, undefined)).toBe('');
});

test('without an org, a changed tool is never called narrower', async () => {
  const change = { toolChanges: { cases: { query: 'SELECT Id FROM Case' } } };
  expect(await widenings(change, harness.reader())).toBe('');
  expect(await widenings(change, undefined)).toContain('cases is new or changed, and what it reaches cannot be told');
});

test('Apex that becomes a read is wider', async () => {
  const base = { beyondAccess: ['quote'] };
  const change = { ...base, toolChanges: { quote: { category: 'read' } } };
  expect(await widenings(change, harness.reader(), base)).toContain('with no approval');
});

test('impact gives the worst case', async () => {
  await harness.apply(yaml({ beyondAccess: ['quote'] }));
  const { worstCase } = await agentImpact(harness, harness.as('admin').session);
  expect(worstCase.grants).toMatchObject([
    { object: 'Case', operation: 'read', where: [CASE.where], through: ['cases', 'get_record'] },
    { object: 'Case', operation: 'update', fields: ['Status'], where: [TOOLS.close.where, CASE.where] },
    { object: 'Contact', operation: 'read', fields: expect.arrayContaining(['FirstName']), masked: ['Email'] },
  ]);
  expect(worstCase).toMatchObject({
    sends: [{ tool: 'quote', effects: ['send'] }],
    opaque: [{ tool: 'quote', systemMode: expect.any(String) }],
    budgets: { sendsPerDay: 100 },
    approvalRules: [RULE],
  });
});

test('check --against exits 1 and says how', async () => {
  const [base, next] = ['base', 'next'].map((name) => join(harness.home, name));
  for (const folder of [base, next]) mkdirSync(folder);
  writeFileSync(join(base, 'a.yaml'), yaml());
  writeFileSync(join(next, 'a.yaml'), yaml({ audience: 'everyone' }));
  const env = { REINS_HOME: join(harness.home, 'ci') };
  const wider = await reins(['check', next, '--against', base], env);
  expect(wider).toMatchObject({ code: 1, stdout: expect.stringContaining('agent test: Everyone may now use it.') });
  const narrower = await reins(['check', base, '--against', next, '--json'], env);
  expect([narrower.code, narrower.json.widenings]).toEqual([0, []]);
});
