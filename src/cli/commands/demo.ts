import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startPracticeOrg } from '../../../practice-org/index.ts';
import { asUser } from '../../app/reins.ts';
import type { Settings } from '../../app/settings.ts';
import { applyDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import type { Invocation } from '../command.ts';
import { DEMO_AGENT, playTour } from '../tour.ts';

const require = createRequire(import.meta.url);

/** Uses nothing of the user's own home or org, and leaves nothing behind. */
export async function run(invocation: Invocation): Promise<number> {
  const { env, stdin, stdout, out } = invocation;
  const attended = Boolean(stdin.isTTY && stdout.isTTY) && !out.json;
  const org = await startPracticeOrg();
  const home = await mkdtemp(join(tmpdir(), 'reins-demo-'));
  const as = (user: keyof typeof org.users): Settings => ({ home, orgUrl: org.url, orgToken: org.users[user].token });
  try {
    const sources = await readSources([dirname(require.resolve('#demo/agents/support.yaml'))]);
    await asUser(as('admin'), (admin) => applyDefinitions(admin.store, admin.org, sources));
    if (!attended || !env.REINS_MODEL)
      return await asUser(as('support'), (reins) => playTour(reins, invocation, attended));
    out.print("This is a practice org on this machine. Try: Which cases are open for O'Brien's? Close the oldest.");
    const chat = await import('./chat.ts');
    return await chat.run({ ...invocation, args: [DEMO_AGENT], options: { temporary: true }, settings: as('support') });
  } finally {
    await org.close();
    await rm(home, { recursive: true });
  }
}
