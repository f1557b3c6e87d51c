// Runs in a folder that holds nothing but the installed package.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { findAccounts } from './library.js';

const REINS = 'node_modules/.bin/reins';
const demo = spawn(REINS, ['demo', '--json', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
after(() => demo.kill());
const [line] = await once(createInterface(demo.stdout), 'line');
const { url, org } = JSON.parse(line);

const signedIn = await fetch(`${url}/auth/demo?role=admin`, {
  method: 'POST',
  headers: { origin: url },
  redirect: 'manual',
}).then(({ headers }) =>
  fetch(url + headers.get('location'), { method: 'POST', headers: { origin: url }, redirect: 'manual' }),
);
const cookie = signedIn.headers
  .getSetCookie()
  .map((set) => set.split(';')[0])
  .join('; ');

async function post(path, body) {
  const headers = { origin: url, cookie, 'content-type': 'application/json' };
  return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

test('the console is served with its script', async () => {
  const [, script] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/);
  assert.match((await fetch(url + script)).headers.get('content-type'), /javascript/);
});

test('the main job runs: read, hold, approve, write once', async () => {
  const call = (tool, args) => post('/api/agents/support/calls', { tool, args });
  const [account] = (await call('find_accounts', { name: "O'Brien" })).text.match(/\b001\w{12}/);
  const [id] = (await call('open_cases', { account_id: account })).text.match(/\b500\w{12}/);
  const held = await call('update_case_status', { id, Status: 'Closed' });
  assert.equal(held.status, 'pending');
  assert.equal((await post(`/api/calls/${held.id}/approve`, { digest: held.card.digest })).status, 'succeeded');
  const ledger = await fetch(`${org.url}/practice/ledger`, {
    headers: { authorization: `Bearer ${org.users.admin.token}` },
  });
  assert.equal((await ledger.json()).length, 1);
});

test('the library reads through definitions that the command applied', async () => {
  const env = { ...process.env, REINS_HOME: 'home', REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
  await promisify(execFile)(REINS, ['apply', 'node_modules/reins/demo/agents'], { env });
  assert.match((await findAccounts(env)).text, /O'Brien/);
});
