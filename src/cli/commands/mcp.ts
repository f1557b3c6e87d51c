import { asUser } from '../../app/reins.ts';
import { SECOND } from '../../core/clock.ts';
import { toProblem } from '../../core/errors.ts';
import { SHARED_FOLDER_INSTRUCTIONS, withSharedFolder } from '../../mcp/shared-folder.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';

const UPKEEP_MS = 2 * SECOND;

export async function run(invocation: Invocation<[string], { record?: string; files?: string }>): Promise<number> {
  const { args, options, settings, out } = invocation;
  if (out.json) throw invalidUsage('mcp speaks its own protocol on standard output.', 'Leave out --json.');
  const log = (message: string): void => out.note(`reins mcp: ${message}`);
  return asUser(settings, async ({ store, gate, user }) => {
    const session = { userId: user.id, agent: args[0], recordId: options.record };
    const shared = options.files === undefined ? undefined : await withSharedFolder(gate, store, options.files);
    let epoch = await store.epoch();
    // A wrong agent or record ends it here, where the client shows the reason. The SDK loads while the org answers.
    const [offer, { serveOverStdio }] = await Promise.all([
      gate.offer({ ...session, channel: 'mcp' }),
      import('../../mcp/stdio.ts'),
    ]);
    const instructions = shared && SHARED_FOLDER_INSTRUCTIONS;
    const server = serveOverStdio({ ...session, gate: shared ?? gate, instructions }, invocation, (error) =>
      log(error.message),
    );
    log(`serving ${offer.tools.length} tools of ${offer.agent.name} as ${user.username}, on ${user.org.name}`);
    for (const { tool, reason } of offer.withheld) log(`${tool} is left out: ${reason.message}`);

    const keepUp = async (): Promise<void> => {
      const before = epoch;
      epoch = await store.epoch();
      await Promise.all([gate.recover(), epoch === before ? undefined : server.announceToolsChanged()]);
    };
    const upkeep = setInterval(() => keepUp().catch((error) => log(toProblem(error).message)), UPKEEP_MS);
    await Promise.race([server.ended, invocation.interrupted()]);
    clearInterval(upkeep);
    await server.close();
    return 0;
  });
}
