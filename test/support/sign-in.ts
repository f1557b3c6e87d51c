import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Env } from '../../src/app/settings.ts';
import { runCli } from '../../src/cli/run.ts';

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

/** Runs `reins login` in this process, and plays the person at the browser. */
export async function loginAs(user: string, args: string[], env: Env) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  stderr.on('data', async (chunk) => {
    const url = /http:\S+\/authorize\S+/.exec(String(chunk))?.[0];
    if (url) await fetch((await chooseUser(url, user)).replace('localhost', '127.0.0.1'));
  });
  const terminal = { env, stdin: new PassThrough(), stdout, stderr, interrupted: () => new Promise<void>(() => {}) };
  await runCli(['login', '--port', '0', '--json', ...args], terminal);
  return JSON.parse(await text(stdout.end()));
}
