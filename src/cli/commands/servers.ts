import { text as readAll } from 'node:stream/consumers';
import { asUser, type Reins, type SignedIn } from '../../app/reins.ts';
import { acceptChange, changeOf, compareTools, pickTools, registrationSchema } from '../../app/server-tools.ts';
import { ReinsError } from '../../core/errors.ts';
import { requireAdmin } from '../../definitions/save.ts';
import { runningServer, SERVER_CALLBACK } from '../../server/presence.ts';
import { confirm } from '../approval.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage, oneOf } from '../options.ts';
import { reportText } from '../report-text.ts';
import { differenceText, serverToolsText } from '../server-tools-text.ts';
import { lines, table } from '../text.ts';

interface AddOptions {
  header?: string;
  clientId?: string;
  clientSecret?: boolean;
}

function asAdmin(
  { settings }: Pick<Invocation, 'settings'>,
  work: (reins: Reins & SignedIn) => Promise<void>,
): Promise<number> {
  return asUser(settings, async (reins) => {
    await requireAdmin(reins.org);
    await work(reins);
    return 0;
  });
}

export function list(invocation: Invocation): Promise<number> {
  return asAdmin(invocation, async ({ servers }) => {
    const all = await servers.registry.list();
    const rows = all.map(({ name, transport, origin = '' }) => [name, transport, origin]);
    const none = 'No servers. "reins servers add NAME URL" registers one.';
    invocation.out.result(all, all.length > 0 ? table(['Name', 'Transport', 'Origin'], rows) : none);
  });
}

export async function add(invocation: Invocation<[string, string], AddOptions>): Promise<number> {
  const { args, options, out } = invocation;
  const { header, clientId, clientSecret } = options;
  if (clientSecret && (header || !clientId)) throw invalidUsage('--client-secret goes with --client-id alone.');
  if (header && /[:\s]/.test(header)) {
    throw invalidUsage('--header takes only the name of a header.', 'Its value is asked for, or read from a pipe.');
  }
  const secret = header || clientSecret ? await readSecret(invocation, header ?? "The client's secret") : undefined;
  const { data, error } = registrationSchema.safeParse({
    name: args[0],
    url: args[1],
    headers: header && { [header]: secret },
    client: clientId && { id: clientId, secret: clientSecret && secret },
  });
  if (!data) throw invalidUsage(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
  const { name, ...registration } = data;
  return asAdmin(invocation, async ({ servers, user }) => {
    const server = await servers.registry.register(user.id, name, registration);
    out.result(server, `Registered ${name}, at ${server.origin}. "reins servers tools ${name}" lists its tools.`);
  });
}

/** Never from the command line, which the shell's history and other users can read. */
async function readSecret({ stdin, stderr }: Pick<Invocation, 'stdin' | 'stderr'>, message: string): Promise<string> {
  if (!stdin.isTTY) return (await readAll(stdin)).trim();
  const typed = await (await import('@clack/prompts')).password({ message, input: stdin, output: stderr });
  return typeof typed === 'string' ? typed.trim() : '';
}

export function remove(invocation: Invocation<[string]>): Promise<number> {
  return asAdmin(invocation, async ({ servers, user }) => {
    const server = await servers.registry.remove(user.id, invocation.args[0]);
    invocation.out.result(server, `Removed ${server.name} and its secrets. Its tools are withheld.`);
  });
}

export function signIn(invocation: Invocation<[string]>): Promise<number> {
  const { args, env, out } = invocation;
  return asAdmin(invocation, async ({ store, servers, user }) => {
    const site = await runningServer(store, env);
    if (!site) {
      const message = `${args[0]} sends your browser back to Reins, and no server is running.`;
      throw new ReinsError('input', 'no_server', message, 'Start "reins serve", and try again.');
    }
    const url = await servers.beginSignIn(user.id, args[0], site + SERVER_CALLBACK);
    out.result({ url }, lines(["Open this within 15 minutes. Every user's calls will run as whoever signs in.", url]));
  });
}

export function tools(invocation: Invocation<[string]>): Promise<number> {
  return asAdmin(invocation, async (reins) => {
    const compared = await compareTools(reins, invocation.args[0]);
    invocation.out.result(compared, serverToolsText(compared));
  });
}

export function pick(invocation: Invocation<[string, string[]], { as?: string; category?: string }>): Promise<number> {
  const { args, options, out } = invocation;
  const [server, names] = args;
  if (options.as && names.length > 1) throw invalidUsage('--as names one tool.', 'Pick them one at a time.');
  const category = options.category ? oneOf('--category', options.category, ['read', 'action']) : undefined;
  return asAdmin(invocation, async (reins) => {
    const choices = names.map((name) => ({ name, as: options.as, category }));
    const report = await pickTools(reins, reins.org, server, choices);
    out.result(report, reportText(report, "Saved. Add each to an agent's tools to put it to use."));
  });
}

export function accept(invocation: Invocation<[string], { digest?: string }>): Promise<number> {
  const { args, options, stdin, out } = invocation;
  const [tool] = args;
  return asAdmin(invocation, async (reins) => {
    let { digest } = options;
    if (digest === undefined) {
      if (!stdin.isTTY || out.json) throw invalidUsage('Nobody is here to read the difference.', 'Give --digest.');
      const change = await changeOf(reins, tool);
      out.print(differenceText(change.pinned, change.current));
      if (!(await confirm(invocation, 'Accept this?'))) return out.print('Nothing was accepted.');
      digest = change.digest;
    }
    const report = await acceptChange(reins, reins.org, tool, digest);
    out.result(report, reportText(report, `${tool} is pinned as its server now describes it.`));
  });
}
