import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startPracticeOrg } from '../../../practice-org/index.ts';
import { reins } from '../../../test/support/cli.ts';
import { connect } from '../../salesforce/connection.ts';

const root = mkdtempSync(join(tmpdir(), 'reins-'));
let org;
let env;
beforeAll(async () => {
  org = await startPracticeOrg();
  env = { REINS_HOME: join(root, 'home'), REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
});
afterAll(async () => {
  await org.close();
  rmSync(root, { recursive: true });
});

const readerOf = ({ url, users }) => connect({ url, tokens: { current: async () => users.admin.token } }).reader();

test('alone, it makes a folder whose tests pass, and a second run overwrites nothing', async () => {
  const folder = join(root, 'alone');
  const { written } = (await reins(['init', folder, '--json'], {})).json;
  expect((await reins(['test', folder, '--strict', '--json'], {})).json).toMatchObject({ ok: true, passed: 3 });
  expect(unzipSync(readFileSync(join(folder, 'vendor/reins.zip')))).toHaveProperty(['dist/cli.js']);
  writeFileSync(join(folder, 'agents/tasks.yaml'), 'mine');
  expect((await reins(['init', folder, '--json'], {})).json).toMatchObject({ written: [], kept: written });
  expect(readFileSync(join(folder, 'agents/tasks.yaml'), 'utf8')).toBe('mine');
});

test('in a DX project, it takes the shape of objects and none of their records', async () => {
  const project = join(root, 'repo/dx');
  for (const folder of ['force-app', '../.git']) mkdirSync(join(project, folder), { recursive: true });
  writeFileSync(join(project, 'sfdx-project.json'), '{ "packageDirectories": [{ "path": "force-app" }] }');
  const made = await reins(['init', project, '--objects', 'account, Machine__c,Case'], env);
  expect(made.stderr).toBe('');
  expect(readdirSync(join(project, 'force-app'))).toEqual([]);
  const workflow = parse(readFileSync(join(root, 'repo/.github/workflows/reins.yml'), 'utf8'));
  expect(workflow.jobs.test.defaults.run['working-directory']).toBe('dx/reins');
  const tested = (await reins(['test', join(project, 'reins'), '--json'], {})).json;
  expect(tested).toMatchObject({ ok: true, passed: 6, skipped: [] });

  const copy = await startPracticeOrg({ project });
  const fieldsIn = async (source, object) =>
    (await readerOf(source).describe(object)).fields
      .map(({ name, type, nillable, referenceTo }) =>
        [name, type, nillable, name.endsWith('__c') && referenceTo].join(),
      )
      .sort();
  for (const object of ['Machine__c', 'Case'])
    expect(await fieldsIn(copy, object)).toEqual(await fieldsIn(org, object));
  expect((await readerOf(copy).query('SELECT Id FROM Account')).totalSize).toBe(0);
  await copy.close();
});

test('an unknown object is refused, and nothing is written', async () => {
  const { stderr } = await reins(['init', join(root, 'typo'), '--objects', 'Acount'], env);
  expect(stderr).toContain('Did you mean Account');
  expect(existsSync(join(root, 'typo'))).toBe(false);
});
