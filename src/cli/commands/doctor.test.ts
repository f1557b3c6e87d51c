import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { useOrgApi } from '../../../test/support/org-api.ts';
import { clientApp } from '../../app/deploy/client-app.ts';
import { asUser, withReins } from '../../app/reins.ts';
import { readSettings } from '../../app/settings.ts';
import { callbacksFor } from '../../app/sign-in/callbacks.ts';
import { ScratchRecords } from '../../gate/scratch-records.ts';
import { deployNow } from '../../salesforce/metadata/deploy.ts';

const { org, admin } = useOrgApi();
let home, env;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'reins-'));
  env = { REINS_HOME: home, REINS_ORG_URL: org().url, REINS_ORG_TOKEN: org().users.admin.token };
});
afterEach(() => rmSync(home, { recursive: true }));

const run = (line, more = {}) => reins([...line.split(' '), '--json'], { ...env, ...more });
const asAdmin = (work) =>
  asUser(readSettings(env), async (opened) => work(await opened.connections(opened.user.id), opened));

async function expectOnly(name, fix, more) {
  const { code, json } = await run('doctor', more);
  expect(json.filter(({ status }) => status === 'failed')).toMatchObject([{ name, fix: expect.stringContaining(fix) }]);
  expect(code).toBe(1);
}

/** Creates the app, and then edits it as an admin might in Setup. */
async function editApp(from, to) {
  const { clientId } = (await run('login --create-app')).json;
  const edited = clientApp('a@b.example', callbacksFor({})).map((each) => ({
    ...each,
    xml: each.xml.replace(from, to),
  }));
  await asAdmin((connection) => deployNow(connection, edited));
  return clientId;
}

describe('doctor', () => {
  test('passes a sound set-up, and names a refused model key', async () => {
    const model = await startMockModel();
    onTestFinished(() => model.close());
    model.script('ok', { error: { status: 401, message: 'Bad key' } });
    const { code, json } = await run('doctor', model.env());
    expect(json.map(({ status }) => status)).toEqual(Array(7).fill('ok'));
    expect(code).toBe(0);
    await expectOnly('model key', 'API key', model.env());
    await expectOnly('model', 'ANTHROPIC_API_KEY', { REINS_MODEL: 'anthropic:any' });
  });

  test('names a wrong callback or client id', async () => {
    await expectOnly('callback', 'REINS_PUBLIC_URL', { REINS_PUBLIC_URL: 'https://reins.example.com' });
    await expectOnly('client id', 'REINS_CLIENT_ID', { REINS_CLIENT_ID: 'mistyped' });
  });

  test('names a missing scope', async () => {
    await editApp('Api, RefreshToken', 'Api');
    await expectOnly('scope', 'refresh_token');
  });

  test('names a missing secret', async () => {
    const clientId = await editApp('<isConsumerSecretOptional>true', '<isConsumerSecretOptional>false');
    await expectOnly('client secret', 'REINS_CLIENT_SECRET');
    expect((await run('doctor', { REINS_CLIENT_SECRET: `${clientId}-secret` })).code).toBe(0);
  });

  test('names missing API access', async () => {
    const body = JSON.stringify([{ errorCode: 'API_CURRENTLY_DISABLED', message: 'API is disabled for this User' }]);
    const refusing = createServer((_, response) => response.writeHead(403).end(body)).listen(0, '127.0.0.1');
    onTestFinished(() => refusing.close().closeAllConnections());
    await once(refusing, 'listening');
    const REINS_ORG_URL = `http://127.0.0.1:${refusing.address().port}`;
    await expectOnly('API access', 'API Enabled', { REINS_ORG_URL, REINS_LOGIN_URL: org().url });
  });

  test('warns of a quota that is nearly used, and names one that is', async () => {
    org().fault({ kind: 'api-usage', percent: 95 });
    expect((await run('doctor')).json.find(({ name }) => name === 'API quota').status).toBe('warning');
    org().fault({ kind: 'api-usage', percent: 100 });
    await expectOnly('API quota', 'used up');
  });

  test('names a lost encryption key, and a database that does not open', async () => {
    await withReins({ home }, ({ secrets }) => secrets.put('model/key', 'x'));
    rmSync(join(home, 'encryption.key'));
    await expectOnly('encryption key', 'REINS_ENCRYPTION_KEY');
    writeFileSync(join(home, 'file'), '');
    await expectOnly('database', 'REINS_HOME', { REINS_HOME: join(home, 'file') });
  });
});

describe('doctor --contract', () => {
  const accounts = () => admin.rows('SELECT Id, SystemModstamp FROM Account');

  test('finds that the facts hold, audits its writes, and leaves the org as it was', async () => {
    const before = await accounts();
    const { code, json } = await run('doctor --contract');
    expect(json.findings.filter(({ verdict }) => verdict !== 'holds' && verdict !== 'noted')).toEqual([]);
    expect(code).toBe(0);
    expect(await accounts()).toEqual(before);
    expect((await admin.query('SELECT Id FROM Reins_Tool__mdt')).code).toBe('INVALID_TYPE');
    const writes = org()
      .requests()
      .filter(({ method, path }) => method !== 'GET' && !path.includes('/metadata/'));
    const sent = await asAdmin((_, { store }) =>
      store.db.selectFrom('audit').select('seq').where('type', '=', 'contract.sent').execute(),
    );
    expect(sent).toHaveLength(writes.length);
  });

  test('cleans up an account whose creation got no answer', async () => {
    const before = await accounts();
    org().fault({ kind: 'drop-after-commit', skip: 3 });
    const { code, json } = await run('doctor --contract');
    expect(json.findings.map(({ verdict }) => verdict)).toContain('not tried');
    expect(
      org()
        .ledger()
        .flatMap(({ changes }) => changes.map(({ operation }) => operation)),
    ).toContain('delete');
    expect([code, await accounts()]).toEqual([1, before]);
  });

  test("writes nothing in production, for other users, during a stop, or to others' records", async () => {
    expect((await run('doctor --contract', { REINS_ORG_TOKEN: org().users.rep.token })).json.error.code).toBe(
      'sandbox_admin_only',
    );
    await asAdmin(async (connection, { store, user }) => {
      const inProduction = { ...user, org: { ...user.org, environment: 'production' } };
      expect(() => new ScratchRecords(store, connection, inProduction)).toThrow('only for an admin, in a sandbox');
      const [{ Id: id }] = await accounts();
      await expect(new ScratchRecords(store, connection, user).update([{ id, fields: {} }])).rejects.toThrow(
        'Only scratch',
      );
    });
    await run('stop');
    expect((await run('doctor --contract')).code).toBe(1);
    expect(org().ledger()).toEqual([]);
  });
});
