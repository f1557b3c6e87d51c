import { asUser, type Reins, type SignedIn } from '../../app/reins.ts';
import { SECOND } from '../../core/clock.ts';
import { toProblem } from '../../core/errors.ts';
import type { CallRequest, Session } from '../../gate/requests.ts';
import { SHARED_FOLDER_INSTRUCTIONS, withSharedFolder } from '../../mcp/shared-folder.ts';
import { ApprovalPage } from '../approval-page.ts';
import { openBrowser } from '../browser.ts';
import type { Invocation } from '../command.ts';
import { HOSTS, hostConfig } from '../mcp-config.ts';
import { invalidUsage, oneOf } from '../options.ts';

const UPKEEP_MS = 2 * SECOND;

type Asked = Invocation<[string], { record?: string; files?: string; printConfig?: string | true }>;

export async function run(invocation: Asked): Promise<number> {
  const { options, settings, out } = invocation;
  if (options.printConfig) return printConfig(invocation);
  if (out.json) throw invalidUsage('mcp speaks its own protocol on standard output.', 'Leave out --json.');
  return asUser(settings, (reins) => serve(reins, invocation));
}

async function printConfig({ args: [agent], options, settings, env, out }: Asked): Promise<number> {
  const named = typeof options.printConfig === 'string' ? options.printConfig : 'claude';
  const host = oneOf('--print-config', named, Object.keys(HOSTS) as (keyof typeof HOSTS)[]);
  // A host shows little when a server fails to start, so a wrong agent or folder is reported here.
  await asUser(settings, async ({ store, gate, user }) => {
    await gate.offer({ userId: user.id, agent, recordId: options.record, channel: 'mcp' });
    if (options.files !== undefined) await withSharedFolder(gate, store, options.files);
  });
  const { config, secrets } = hostConfig(host, { agent, ...options }, settings, env);
  out.result(config, JSON.stringify(config, null, 2));
  out.note(`Add this to ${HOSTS[host].file}.`);
  if (secrets.length > 0) out.note(`It holds ${secrets.join(' and ')}, so keep that file to yourself.`);
  return 0;
}

async function serve(reins: Reins & SignedIn, invocation: Asked): Promise<number> {
  const { args, options, settings, env, out } = invocation;
  const { store, gate, user } = reins;
  const log = (message: string): void => out.note(`reins mcp: ${message}`);
  const session = { userId: user.id, agent: args[0], recordId: options.record };
  const shared = options.files === undefined ? undefined : await withSharedFolder(gate, store, options.files);
  let epoch = await store.epoch();
  // A wrong agent or record ends it here, where the client shows the reason. The SDK loads while the org answers.
  const [offer, { serveOverStdio }] = await Promise.all([
    gate.offer({ ...session, channel: 'mcp' }),
    import('../../mcp/stdio.ts'),
  ]);
  const page = new ApprovalPage(reins, {
    userId: user.id,
    home: settings.home,
    env,
    open: (url) => openBrowser(url, env),
  });
  const tools = {
    offer: (asked: Session) => gate.offer(asked),
    call: (request: CallRequest) => (shared ?? gate).call(request).then((call) => page.linked(call)),
  };
  const instructions = shared && SHARED_FOLDER_INSTRUCTIONS;
  const server = serveOverStdio({ ...session, gate: tools, instructions }, invocation, (error) => log(error.message));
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
  await page.close();
  return 0;
}
