// Salesforce's own tools, against the practice org and against what Reins generates. Nothing leaves loopback.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ComponentSet, MetadataConverter } from '@salesforce/source-deploy-retrieve';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { toolRecord, toolType } from '../../src/app/deploy/tool-record.ts';
import { packageFiles } from '../../src/salesforce/metadata/package.ts';
import { chooseUser } from '../../test/support/sign-in.ts';

const exec = promisify(execFile);
const here = import.meta.dirname;
const org = await startPracticeOrg();
const home = mkdtempSync(join(tmpdir(), 'reins-sf-'));
const env = {
  PATH: [dirname(process.execPath), join(here, '../node_modules/.bin'), process.env.PATH].join(delimiter),
  HOME: home,
  REINS_HOME: join(home, 'reins'),
  BROWSER: join(home, 'browser'),
  SF_DISABLE_TELEMETRY: 'true',
  SF_DISABLE_DNS_CHECK: 'true',
  SF_DISABLE_AUTOUPDATE: 'true',
  SF_SKIP_NEW_VERSION_CHECK: 'true',
  SF_USE_GENERIC_UNIX_KEYCHAIN: 'true',
};

after(async () => {
  await org.close();
  rmSync(home, { recursive: true });
});

async function run(command, args, given = env) {
  const options = { env: given, cwd: home, timeout: 180_000 };
  const { stdout } = await exec(command, [...args, '--json'], options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return JSON.parse(stdout);
}

const sf = async (...args) => (await run('sf', args)).result;
const reins = (args, given) => run(process.execPath, [join(here, '../../dist/cli.js'), ...args], given);

/** The CLI's "browser" only notes the address that it was to open. This then signs in there as the admin. */
async function actAsBrowser(signal) {
  const noted = join(home, 'address');
  writeFileSync(env.BROWSER, `#!/bin/sh\necho "$1" >"$HOME/draft" && mv "$HOME/draft" "$HOME/address"\n`, {
    mode: 0o755,
  });
  while (!existsSync(noted)) await sleep(100, undefined, { signal });
  await fetch(await chooseUser(readFileSync(noted, 'utf8').trim(), 'admin'));
}

test('the Salesforce CLI signs in to the practice org and queries it', async ({ signal }) => {
  const [, login] = await Promise.all([
    actAsBrowser(signal),
    sf('org', 'login', 'web', '--instance-url', org.url, '--alias', 'practice'),
  ]);
  assert.equal(login.username, org.users.admin.username);
  const { records } = await sf('data', 'query', '-o', 'practice', '-q', 'SELECT Name FROM Account LIMIT 3');
  assert.equal(records.length, 3);
  const soql = 'SELECT name, owner.username, (SELECT subject FROM cases) FROM Account LIMIT 1';
  const printed = await exec('sf', ['data', 'query', '-o', 'practice', '-q', soql, '-r', 'csv'], { env, cwd: home });
  assert.match(printed.stdout, /^Name,Owner\.Username,Cases.*\n.+@/);
});

test('reins login reuses that login, and renews it from an empty environment', async () => {
  const { user } = await reins(['login', '--org', 'practice', '--create-app']);
  assert.equal(user.id, org.users.admin.id);
  await reins(['apply', join(here, '../../demo/agents')]);
  org.expireTokens();
  const deployed = await reins(['deploy'], { REINS_HOME: env.REINS_HOME });
  const { totalSize } = await sf('data', 'query', '-o', 'practice', '-q', 'SELECT Kind__c FROM Reins_Tool__mdt');
  assert.ok(totalSize > 0);
  assert.equal(totalSize, deployed.length);
});

test('source-deploy-retrieve finds and converts every component that Reins generates', async () => {
  await reins(['deploy', '--button', 'Account', 'Machine__c', '--agent', 'support']);
  const sent = (await reins(['audit', 'list', '--details', '--limit', '1000'])).filter(
    ({ type }) => type === 'metadata.sent',
  );
  const definition = { tool: 'Open-Cases', kind: 'soql-template', query: "SELECT Id FROM Case WHERE Subject < 'R&D'" };
  const record = toolRecord({ name: definition.tool, version: 1, retired: false, definition });
  const components = [...sent.flatMap(({ payload }) => payload.components), toolType(), record];
  assert.equal(new Set(components.map(({ type }) => type)).size, 7);

  const folder = join(home, 'metadata');
  for (const [path, text] of Object.entries(packageFiles(components))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const listed = await ComponentSet.fromManifest(join(folder, 'package.xml'));
  assert.equal(listed.size, components.length);
  const set = Object.assign(ComponentSet.fromSource(folder), { apiVersion: listed.sourceApiVersion });
  const output = { type: 'directory', outputDirectory: join(home, 'source'), genUniqueDir: false };
  const { packagePath } = await new MetadataConverter().convert(set, 'source', output);
  const found = [...ComponentSet.fromSource(packagePath).getSourceComponents()].flatMap((each) => [
    each,
    ...each.getChildren(),
  ]);
  for (const { type, name } of components) {
    const component = found.find((each) => each.type.name === type && each.fullName === name);
    assert.ok(listed.has({ type, fullName: name }), `${type} ${name} is not in the manifest`);
    assert.ok(component, `${type} ${name} was not found`);
    assert.match(readFileSync(component.xml, 'utf8'), new RegExp(`<${type} `));
  }
});
