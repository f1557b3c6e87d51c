import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { reins as cli } from '../../test/support/cli.ts';
import { metadata, writeProject } from '../../test/support/dx-project.ts';
import { useOrgApi } from '../../test/support/org-api.ts';
import { startTestServer } from '../../test/support/server.ts';
import { MINUTE } from '../core/clock.ts';
import { retireDefinition } from '../definitions/edit.ts';
import { exportDefinitions } from '../definitions/export.ts';
import { deployNow } from '../salesforce/metadata/deploy.ts';
import { developerName } from '../salesforce/metadata/package.ts';
import { retrieve } from '../salesforce/metadata/retrieve.ts';
import { withButton } from './deploy/button.ts';
import { deployHistory, putDeploy } from './deploy/status.ts';
import { toolType } from './deploy/tool-record.ts';
import { Deploys } from './deploy.ts';
import { withReins } from './reins.ts';

const tool = (name, description = 'List accounts by name.') => `
tool: ${name}
kind: soql-template
description: ${JSON.stringify(description)}
query: SELECT Name FROM Account WHERE Name < 'R&D' LIMIT 5
---`;
const AGENT = '\nagent: test\ntools: [accounts]';
const RECORDS = 'SELECT DeveloperName, Version__c, Retired__c FROM Reins_Tool__mdt';

const api = useOrgApi();
let site;
const start = async (definitions, org = api.org()) => {
  site = await startTestServer({ definitions, org });
};
afterEach(async () => {
  await site?.close();
  site = undefined;
});
const run = (line, env = {}) => cli([...line.split(' '), '--json'], { ...site.env, ...env });
const connection = () => site.reins.signIns.connection(site.org.users.admin.id);
const states = async (name) => (await deployHistory(site.reins.store.db, name)).map(({ state }) => state);

test('tools go to the org, and come back the same into another home', async () => {
  const odd = 'Quotes " and <tags> ]]> &amp; \uffff,\nlines, 日本 and 🙂.';
  await start(tool('accounts', odd) + tool(`Long--${'x'.repeat(40)}_`) + AGENT);
  expect((await run('deploy --status')).json).toMatchObject([{ state: 'not-deployed' }, { state: 'not-deployed' }]);
  expect((await run('deploy')).json).toMatchObject([{ state: 'in-org' }, { state: 'in-org' }]);
  expect((await run('deploy')).json).toEqual([]);
  expect(await api.admin.rows(RECORDS)).toHaveLength(2);
  expect((await api.rep.query(RECORDS)).code).toBe('INVALID_TYPE');

  const home = mkdtempSync(join(tmpdir(), 'reins-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  expect((await run('import --org', { REINS_HOME: home })).code).toBe(0);
  const tools = (await exportDefinitions(site.reins.store)).filter(({ path }) => path.startsWith('tools/'));
  expect(await withReins({ home }, ({ store }) => exportDefinitions(store))).toEqual(tools);
  expect((await run('deploy', { REINS_HOME: home })).json).toEqual([]);
});

test('an import does not undo a later save unless it is forced', async () => {
  await start(tool('accounts'));
  await run('deploy');
  await site.apply(tool('accounts', 'List the first accounts.'));
  expect((await run('import --org')).json.error.code).toBe('version_conflict');
  expect((await run('import --org --force')).json.changes).toMatchObject([{ outcome: 'updated', version: 3 }]);
});

test('versions land in order, and a retired tool is marked so', async () => {
  await start(tool('accounts'));
  const deploys = new Deploys(site.reins);
  await deploys.request(site.org.users.admin.id);
  await deploys.advance();
  await site.apply(tool('accounts', 'List the first accounts.'));
  await run('deploy');
  expect(await states('accounts')).toEqual(['in-org', 'replaced']);
  await retireDefinition(site.reins.store, (await connection()).reader(), { type: 'tool', name: 'accounts' }, 2);
  await run('deploy');
  expect(await api.admin.rows(RECORDS)).toMatchObject([{ DeveloperName: 'accounts', Version__c: 3, Retired__c: true }]);
  expect((await run('import --org')).json.error.code).toBe('no_definitions');
});

test("a failed deploy gives Salesforce's reason, leaves the tool working, and can be retried over the API", async () => {
  await start(tool('accounts') + AGENT);
  const type = toolType();
  await deployNow(await connection(), [{ ...type, xml: type.xml.replace('<length>80<', '<length>3<') }]);
  const failed = await run('deploy');
  expect(failed.code).toBe(1);
  expect(failed.json).toMatchObject([
    { state: 'failed', problem: { message: expect.stringContaining('Kind: data value too large') } },
  ]);
  expect(await api.admin.rows(RECORDS)).toEqual([]);
  expect((await run('call test accounts')).json.status).toBe('succeeded');

  await deployNow(await connection(), [type]);
  const admin = await site.browser('admin');
  expect((await admin.post('/api/deploys', { tools: ['accounts'] })).body).toMatchObject([{ state: 'deploying' }]);
  await vi.waitFor(async () => expect((await admin.get('/api/deploys')).body[0].state).toBe('in-org'), 10_000);
});

test('an admin who may not deploy is told which permission it takes, and others are refused', async () => {
  const project = writeProject({
    'app/permissionsets/Builder.permissionset-meta.xml': metadata({
      label: 'Builder',
      userPermissions: { name: 'CustomizeApplication', enabled: true },
    }),
  });
  const org = await startPracticeOrg({ project });
  onTestFinished(() => org.close());
  await start(tool('accounts'), org);
  expect((await run('deploy', { REINS_ORG_TOKEN: org.users.viewer.token })).json.error.code).toBe('admin_only');
  const [status] = (await run('deploy', { REINS_ORG_TOKEN: org.users.rep.token })).json;
  expect(status.state).toBe('not-permitted');
  expect(status.problem.next).toContain('Modify Metadata');
  await expect(deployNow(await site.reins.connections(org.users.rep.id), [toolType()])).rejects.toThrow(
    'ModifyMetadata',
  );
});

test('a tool too large for a field fails alone, and a deploy whose process died does not hang', async () => {
  await start(
    `${tool('accounts')}${tool('orphan')}${tool('huge').replace('SELECT ', `SELECT ${'\t'.repeat(70_000)}`)}`,
  );
  const orphan = { tool: 'orphan', version: 1, user_id: site.org.users.admin.id };
  await site.reins.store.commit((tx) => putDeploy({ ...tx, now: tx.now - 6 * MINUTE }, orphan, 'deploying'));
  expect((await run('deploy')).json).toMatchObject([
    { tool: 'accounts', state: 'in-org' },
    { tool: 'huge', problem: { code: 'too_large_to_deploy' } },
    { tool: 'orphan', problem: { code: 'deploy_abandoned' } },
  ]);
});

test("a button opens the chat on the record, and joins each of the object's layouts once", async () => {
  await start(tool('accounts') + AGENT);
  const env = { REINS_PUBLIC_URL: 'https://reins.example.com/' };
  await run('deploy --button account', env);
  expect((await run('deploy --button account Machine__c', env)).json).toMatchObject([
    { url: 'https://reins.example.com/chat/test?record={!Account.Id}', layouts: ['Account-Account Layout'] },
    { object: 'Machine__c' },
  ]);
  const layouts = await retrieve(await connection(), 'Layout', ['Account-Account Layout', 'Case-Case Layout']);
  expect(layouts.map(({ xml }) => xml.match(/<customButtons>reins_test</g)?.length)).toEqual([1, undefined]);
  expect((await run('deploy --button Acount')).json.error.next).toContain('Account');
});

test('a layout with its own Lightning actions gains the button as the last of them', () => {
  const items = '<platformActionListItems><sortOrder>4</sortOrder></platformActionListItems>';
  const layout = withButton(`<Layout><platformActionList>${items}</platformActionList></Layout>`, 'b');
  expect(layout.replace(/\s/g, '')).toBe(
    `<Layout><customButtons>b</customButtons><platformActionList>${items}<platformActionListItems><actionName>b</actionName><actionType>CustomButton</actionType><sortOrder>5</sortOrder></platformActionListItems></platformActionList></Layout>`,
  );
});

test('any two tool names give names that Salesforce accepts and tells apart', () => {
  const name = fc.stringMatching(/^[aA][aA1_-]{0,47}$/, { size: 'max' });
  fc.assert(
    fc.property(name, name, (a, b) => {
      expect(developerName(a)).toMatch(/^(?=.{1,40}$)[a-z](_?[a-z\d])*$/i);
      expect(developerName(a).toLowerCase() === developerName(b).toLowerCase()).toBe(a === b);
      expect(developerName(a).toLowerCase() === developerName(a.toLowerCase()).toLowerCase()).toBe(
        a === a.toLowerCase(),
      );
    }),
  );
});
