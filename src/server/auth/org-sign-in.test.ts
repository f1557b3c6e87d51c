import { expect, test } from 'vitest';
import { clientOf, cookiesFrom, useServer } from '../../../test/support/server.ts';
import { chooseUser } from '../../../test/support/sign-in.ts';

const site = useServer();

/** Goes to the org's page and picks a user. The callback comes back under the name that holds the cookie. */
async function leaveFor(user, next = '/') {
  const begun = await site.nobody.get(`/auth/login?${new URLSearchParams({ next })}`);
  const callback = new URL(await chooseUser(begun.headers.get('location'), user));
  expect(callback.hostname).toBe('localhost');
  const bounced = await clientOf(callback.origin).get(callback.pathname + callback.search);
  return { path: bounced.headers.get('location').replace(site.url, ''), cookie: cookiesFrom(begun) };
}

async function signIn(user) {
  const { path, cookie } = await leaveFor(user);
  return clientOf(site.url, { origin: site.url, cookie: cookiesFrom(await site.nobody.get(path, { cookie })) });
}

test('two tabs sign in with Salesforce at once, and each goes on to its own page', async () => {
  const tabs = [await leaveFor('rep', '/approvals/abc?q=a b'), await leaveFor('rep', 'https://other.example')];
  const cookie = tabs.map((tab) => tab.cookie).join('; ');
  const replies = [await site.nobody.get(tabs[0].path, { cookie }), await site.nobody.get(tabs[1].path, { cookie })];
  expect(replies.map(({ headers }) => headers.get('location'))).toEqual(['/approvals/abc?q=a%20b', '/']);
  const me = await site.nobody.get('/api/me', { cookie: cookiesFrom(replies[1]) });
  expect(me.body.user.id).toBe(site.org.users.rep.id);
});

test('a callback signs in no browser but the one that began it, and only once', async () => {
  const [mine, theirs] = [await leaveFor('rep'), await leaveFor('support')];
  const planted = await site.nobody.get(theirs.path, { cookie: mine.cookie });
  expect([planted.status, cookiesFrom(planted)]).toEqual([400, '']);
  expect((await site.nobody.get(mine.path, { cookie: mine.cookie })).status).toBe(303);
  const again = await site.nobody.get(mine.path, { cookie: mine.cookie });
  expect([again.status >= 400, cookiesFrom(again)]).toEqual([true, '']);
});

test("a refusal by the org is a page, on which the org's words stay text", async () => {
  const { path, cookie } = await leaveFor('rep');
  const state = new URL(path, site.url).searchParams.get('state');
  const query = new URLSearchParams({ state, error: 'access_denied', error_description: '<b>No</b>' });
  const { text } = await site.nobody.get(`/auth/callback?${query}`, { cookie });
  expect(text).toContain('&lt;b&gt;No');
  expect(text).not.toContain('<b>');
});

test('signing out everywhere ends sessions and keys for good, and those of nobody else', async () => {
  const [here, there, other] = [await signIn('viewer'), await signIn('viewer'), await signIn('rep')];
  const key = await site.key('viewer');
  await here.post('/auth/logout', { everywhere: true });
  await expect(site.reins.connections(site.org.users.viewer.id)).rejects.toMatchObject({
    problem: { code: 'not_signed_in' },
  });
  const anew = await signIn('viewer');
  const replies = await Promise.all([here, there, key, other, anew].map((client) => client.get('/api/me')));
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 200, 200]);
  expect((await here.post('/auth/logout', { everywhere: true })).status).toBe(401);
});
