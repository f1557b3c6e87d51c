import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';
import { chooseUser, signInAs } from '../../test/support/sign-in.ts';
import { refreshTokens } from '../salesforce/oauth.ts';
import { openReins } from './reins.ts';

const { org } = useOrgApi();
let home, opened, reins;

/** Each has its own database connections and caches, as another process would. */
async function open() {
  opened.push(await openReins({ home, loginUrl: org().url }));
  return opened.at(-1);
}
beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), 'reins-'));
  opened = [];
  reins = await open();
});
afterEach(async () => {
  for (const each of opened) await each.close();
  rmSync(home, { recursive: true });
});

const read = async (from, { id }) => (await from.connections(id)).reader().query('SELECT Id FROM Account LIMIT 1');
const problemOf = (work) =>
  work.then(
    () => undefined,
    (error) => error.problem,
  );
const count = (endpoint) =>
  org()
    .requests()
    .filter(({ path }) => path === `/services/oauth2/${endpoint}`).length;

test('a sign-in serves other processes, and leaves no token in the clear', async () => {
  const user = await signInAs(reins, 'rep');
  expect(user).toMatchObject({ id: org().users.rep.id, admin: false });
  expect((await read(await open(), user)).totalSize).toBe(1);
  expect(await problemOf(read(reins, org().users.admin))).toMatchObject({ code: 'not_signed_in' });

  const { accessToken, source } = await reins.signIns.grants.read(user.id);
  const onDisk = readdirSync(home)
    .map((file) => readFileSync(join(home, file), 'latin1'))
    .join();
  expect(onDisk).toContain('sign_in.stored');
  for (const token of [accessToken, source.refreshToken]) expect(onDisk).not.toContain(token.slice(-20));
});

test('fifty parallel calls in two processes cause one refresh each time the token expires', async () => {
  const user = await signInAs(reins, 'rep');
  await open();
  for (const refreshes of [1, 2]) {
    org().expireTokens();
    const pages = await Promise.all(Array.from({ length: 50 }, (_, index) => read(opened[index % 2], user)));
    expect(pages.every(({ totalSize }) => totalSize === 1)).toBe(true);
    expect(count('token')).toBe(1 + refreshes);
  }
});

test('the lease of a process that died is taken over once it runs out', async () => {
  const user = await signInAs(reins, 'rep');
  const until = Date.now() + 100;
  await reins.store.commit(({ db }) =>
    db.updateTable('grants').set({ lease_owner: 'gone', lease_until: until }).execute(),
  );
  org().expireTokens();
  await read(reins, user);
  expect(Date.now()).toBeGreaterThanOrEqual(until);
});

test('a 401 that survives the refresh is reported with what to do', async () => {
  const user = await signInAs(reins, 'rep');
  org().fault({ kind: 'expired-token', times: 5, on: 'any' });
  expect((await problemOf(read(reins, user))).next).toContain('not blocked');
  expect(count('token')).toBe(2);
});

test('a replayed refresh token ends the grant, which is then not tried again', async () => {
  const user = await signInAs(reins, 'rep');
  const { source } = await reins.signIns.grants.read(user.id);
  const stolen = await refreshTokens(source, source.refreshToken);
  org().expireTokens();
  expect(await problemOf(read(reins, user))).toMatchObject({ code: 'not_signed_in' });
  expect(await problemOf(read(reins, user))).toMatchObject({ code: 'not_signed_in' });
  expect(count('token')).toBe(3);
  expect(await problemOf(refreshTokens(source, stolen.refreshToken))).toMatchObject({ code: 'invalid_grant' });
});

test('closing waits for a refresh under way, so that the rotated token is kept', async () => {
  const user = await signInAs(reins, 'rep');
  org().expireTokens();
  org().fault({ kind: 'latency', ms: 60, when: 'after-commit', times: 2, on: 'any' });
  const reading = problemOf(read(reins, user));
  await vi.waitFor(() => expect(count('token')).toBe(2), { interval: 2 });
  await opened.pop().close();
  await reading;
  org().expireTokens();
  expect((await read(await open(), user)).totalSize).toBe(1);
});

test('signing out revokes the grant in the org, and so in every process', async () => {
  const user = await signInAs(reins, 'rep');
  const other = await open();
  await read(other, user);
  expect(await reins.signIns.signOut(user.id)).toEqual({ revoked: true });
  for (const each of opened) expect(await problemOf(read(each, user))).toMatchObject({ code: 'not_signed_in' });
});

test('a user of another org is refused, and their grant revoked', async () => {
  await reins.store.commit(({ db }) =>
    db.insertInto('settings').values({ name: 'org.id', value: '00Dother' }).execute(),
  );
  expect(await problemOf(signInAs(reins, 'admin'))).toMatchObject({ code: 'wrong_org' });
  expect(await reins.secrets.names()).toEqual([]);
  expect(count('revoke')).toBe(1);
});

test.each([
  ['another state', 'rep', { state: 'x' }, 'sign_in_mismatch'],
  ['another verifier', 'rep', { verifier: 'x'.repeat(43) }, 'invalid_grant'],
  ['Cancel', '', {}, 'access_denied'],
])('a callback after %s signs nobody in', async (_, user, change, code) => {
  const { url, ...pending } = await reins.signIns.begin({ redirectUri: 'http://localhost:1/back' });
  const callback = { ...pending, callbackUrl: await chooseUser(url, user), ...change };
  expect(await problemOf(reins.signIns.complete(callback))).toMatchObject({ code });
});

test('a code works once, and is sent only to a callback of the app', async () => {
  const { url, ...pending } = await reins.signIns.begin({ redirectUri: 'http://localhost:1/back' });
  expect(await (await fetch(url)).text()).toContain('Siobhán O&#39;Rourke');
  const callback = { ...pending, callbackUrl: await chooseUser(url, 'rep') };
  await reins.signIns.complete(callback);
  expect(await problemOf(reins.signIns.complete(callback))).toMatchObject({ code: 'invalid_grant' });
  const elsewhere = await reins.signIns.begin({ redirectUri: 'https://localhost.example/back' });
  await expect(chooseUser(elsewhere.url, 'rep')).rejects.toThrow('redirect_uri_mismatch');
});
