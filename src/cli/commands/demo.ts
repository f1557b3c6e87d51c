import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startPracticeOrg } from '../../../practice-org/index.ts';
import { asUser } from '../../app/reins.ts';
import type { Settings } from '../../app/settings.ts';
import { applyDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import { openBrowser } from '../browser.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { lines, styled } from '../text.ts';

type DemoInvocation = Invocation<[], { terminal?: boolean; port?: string }>;
type PracticeOrg = Awaited<ReturnType<typeof startPracticeOrg>>;

const require = createRequire(import.meta.url);

/** Uses nothing of the user's own home or org, and leaves nothing behind. */
export async function run(invocation: DemoInvocation): Promise<number> {
  const org = await startPracticeOrg();
  const home = await mkdtemp(join(tmpdir(), 'reins-demo-'));
  const as = (user: keyof typeof org.users): Settings => ({ home, orgUrl: org.url, orgToken: org.users[user].token });
  try {
    const sources = await readSources([dirname(require.resolve('#demo/agents/support.yaml'))]);
    await asUser(as('admin'), (admin) => applyDefinitions(admin.store, admin.org, sources));
    if (invocation.options.terminal) return await inTerminal({ ...invocation, settings: as('support') });
    return await inConsole({ ...invocation, settings: as('admin') }, org);
  } finally {
    await org.close();
    await rm(home, { recursive: true });
  }
}

async function inConsole(invocation: DemoInvocation, org: PracticeOrg): Promise<number> {
  const { settings, options, out } = invocation;
  const { startServer } = await import('../../server/server.ts');
  const { demoRoutes } = await import('../../server/routes/session.ts');
  return asUser(settings, async (reins) => {
    const users = [];
    for (const [role, { token }] of Object.entries(org.users)) {
      const { id, name } = (await reins.signIn(token)).user;
      users.push({ id, name, role });
    }
    // Whoever reaches the demo may sign in to it, so it answers to no public address.
    const env = { ...invocation.env, REINS_PUBLIC_URL: undefined };
    const port = wholeNumber('--port', options.port, 0, 65535);
    const { url, close } = await startServer(reins, { port, env, routes: demoRoutes(users) });
    const ended = invocation.interrupted();
    out.result(
      { url, home: settings.home, org: { url: org.url, users: org.users } },
      lines([
        styled('bold', `The Reins demo is at ${url}`),
        'It uses a practice org on this machine. Ctrl-C ends it, and nothing is kept.',
      ]),
    );
    if (out.onScreen && !out.json) await openBrowser(url, env);
    await ended;
    await close();
    return 0;
  });
}

async function inTerminal(invocation: Invocation): Promise<number> {
  const { settings, env, stdin, stdout, out } = invocation;
  const { DEMO_AGENT, playTour } = await import('../tour.ts');
  const attended = Boolean(stdin.isTTY && stdout.isTTY) && !out.json;
  if (!attended || !env.REINS_MODEL) return asUser(settings, (reins) => playTour(reins, invocation, attended));
  out.print("This is a practice org on this machine. Try: Which cases are open for O'Brien's? Close the oldest.");
  const chat = await import('./chat.ts');
  return chat.run({ ...invocation, args: [DEMO_AGENT], options: { temporary: true } });
}
