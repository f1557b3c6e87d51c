/** Picks a user on the practice org's sign-in page at `url`, and gives the callback that the browser is sent to. */
export async function chooseUser(url: string, user: string): Promise<string> {
  const reply = await fetch(url, { method: 'POST', body: new URLSearchParams({ user }), redirect: 'manual' });
  const callback = reply.headers.get('location');
  if (!callback) throw new Error(await reply.text());
  return callback;
}

/** The whole browser flow, which leaves the user's grant in the home. */
export async function signInAs({ signIns }, user: string) {
  const { url, ...pending } = await signIns.begin({ redirectUri: 'http://localhost:4000/auth/callback' });
  return signIns.complete({ ...pending, callbackUrl: await chooseUser(url, user) });
}
