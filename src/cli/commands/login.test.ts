import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { useOrgApi } from '../../../test/support/org-api.ts';
import { loginAs, signInAs } from '../../../test/support/sign-in.ts';
import { withReins } from '../../app/reins.ts';
import { pinOrg } from '../../gate/users.ts';

const { org } = useOrgApi();
let home, env;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'reins-'));
  env = { REINS_HOME: home };
  writeFileSync(join(home, 'a.yaml'), 'agent: test\naudience: everyone\ntools: [get_current_user, create_records]');
});
afterEach(() => rmSync(home, { recursive: true }));

const run = async (args, more = {}) => (await reins([...args, '--json'], { ...env, ...more })).json;
const login = (user, ...args) => loginAs(user, ['--url', org().url, ...args], env);
const whoAmI = (more) => run(['call', 'test', 'get_current_user'], more);
const withToken = () => ({ REINS_ORG_URL: org().url, REINS_ORG_TOKEN: org().users.admin.token });

test('after a login, commands need no token, outlive its expiry, and stop at logout', async () => {
  expect((await login('admin')).user.admin).toBe(true);
  await run(['apply', join(home, 'a.yaml')]);
  expect((await run(['check', join(home, 'a.yaml')])).checkedInOrg).toBe(true);
  await withReins({ home }, (opened) => signInAs(opened, 'rep'));
  org().expireTokens();
  expect((await whoAmI()).text).toContain(org().users.admin.username);
  expect((await whoAmI({ REINS_ORG_URL: 'http://127.0.0.1:1' })).error.code).toBe('wrong_org');
  expect((await run(['calls', '--profile', 'sandbox'])).error.next).toContain('reins login --profile sandbox');
  expect(await run(['logout'])).toEqual({ signedOut: true, revoked: true });
  expect((await whoAmI()).error.code).toBe('not_signed_in');
});

test('with no app and no Salesforce CLI, login says what to do', async () => {
  const { error } = await run(['login'], { PATH: home });
  expect(error).toMatchObject({ code: 'sf_cli_unusable', next: expect.stringContaining('sf org login web') });
});

test('--create-app deploys the app that people then sign in through, and later only adds callbacks', async () => {
  const { clientId } = await run(['login', '--create-app'], withToken());
  expect(clientId).toMatch(/^3MVG9/);
  await withReins({ home }, async (opened) => {
    expect((await signInAs(opened, 'rep')).id).toBe(org().users.rep.id);
    expect((await opened.signIns.grants.read(org().users.rep.id)).source.clientId).toBe(clientId);
  });
  const moved = { ...withToken(), REINS_PUBLIC_URL: 'https://reins.example.com' };
  expect((await run(['login', '--create-app'], moved)).clientId).toBe(clientId);
  for (const each of [moved, withToken()]) {
    expect(await run(['doctor'], each)).toContainEqual(
      expect.objectContaining({ name: 'External Client App', status: 'ok' }),
    );
  }
  const asRep = { ...withToken(), REINS_ORG_TOKEN: org().users.rep.token };
  expect((await run(['login', '--create-app'], asRep)).error.code).toBe('admin_only');
});

test('--app-metadata writes the files, deploys nothing and replaces nothing', async () => {
  const write = () => run(['login', '--app-metadata', join(home, 'app')], withToken());
  await write();
  expect(readdirSync(join(home, 'app'))).toHaveLength(4);
  expect(
    org()
      .requests()
      .filter(({ method }) => method !== 'GET'),
  ).toEqual([]);
  expect((await write()).error.code).toBe('folder_unusable');
});

test('--repin moves a home to a refreshed org, for an admin, and carries over no consent', async () => {
  const wasAnother = (environment) =>
    withReins({ home }, ({ store }) => store.commit((tx) => pinOrg(tx, { id: '00D000000000001EAA', environment })));
  await login('admin');
  await run(['apply', join(home, 'a.yaml')]);
  await withReins({ home }, (opened) => signInAs(opened, 'rep'));
  await run(['keys', 'create', 'old']);
  const held = await run(['call', 'test', 'create_records', '--args', '{"object":"Account","records":[{"Name":"A"}]}']);

  await wasAnother('production');
  expect((await login('admin', '--repin')).error.code).toBe('not_a_sandbox');
  await wasAnother('practice');
  expect((await login('admin')).error.next).toContain('--repin');
  expect((await login('rep', '--repin')).error.code).toBe('admin_only');
  await login('admin', '--repin');

  expect((await whoAmI()).status).toBe('succeeded');
  expect((await run(['calls', held.id])).status).toBe('cancelled');
  expect(JSON.stringify(await run(['audit', 'list']))).toContain('org.repinned');
  await withReins({ home }, async ({ secrets, store }) => {
    expect(await secrets.names('grant/')).toEqual([`grant/${org().users.admin.id}`]);
    expect(await store.db.selectFrom('api_keys').select('revoked_at').execute()).toEqual([
      { revoked_at: expect.any(Number) },
    ]);
  });
});
