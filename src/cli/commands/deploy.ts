import { deployButtons } from '../../app/deploy/button.ts';
import { type DeployStatus, deployHistory, deployStatuses } from '../../app/deploy/status.ts';
import { Deploys } from '../../app/deploy.ts';
import { asUser, type Reins, type SignedIn, withReins } from '../../app/reins.ts';
import { serverUrl } from '../../app/sign-in/callbacks.ts';
import { poll } from '../../salesforce/metadata/deploy.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';
import { lines, type Text, table } from '../text.ts';

type Deploy = Invocation<[string[]], { status?: boolean; button?: string[]; agent?: string }>;

export function run(invocation: Deploy): Promise<number> {
  const { args, options, settings, out } = invocation;
  const asked = [args[0].length > 0, options.status, options.button].filter(Boolean);
  if (asked.length > 1) throw invalidUsage('Name tools, or give --status, or give --button: one at a time.');
  if (options.agent && !options.button) throw invalidUsage('--agent goes with --button.');
  if (!options.status) return asUser(settings, (reins) => (options.button ? buttons : tools)(reins, invocation));
  return withReins(settings, async ({ store }) => {
    const statuses = await deployStatuses(store.db);
    out.result(statuses, statuses.length > 0 ? statusText(statuses) : 'No tool is saved.');
    return 0;
  });
}

async function tools(reins: Reins & SignedIn, { args: [names], out }: Deploy): Promise<number> {
  const { store, user } = reins;
  const deploys = new Deploys(reins);
  const requested = await deploys.request(user.id, names.length > 0 ? names : undefined);
  out.progress(`Deploying to ${user.org.name}…`);
  const statuses = await poll(async () => {
    await deploys.advance();
    const histories = await Promise.all(requested.map(({ tool }) => deployHistory(store.db, tool)));
    const newest = histories.flatMap((history) => history.slice(0, 1));
    return newest.some(({ state }) => state === 'deploying') ? undefined : newest;
  });
  const failed = statuses.some(({ problem }) => problem);
  const verdict = failed
    ? 'The tools work all the same. Run this again to retry.'
    : `Every tool asked for is in ${user.org.name}.`;
  out.result(statuses, statuses.length > 0 ? lines([statusText(statuses), verdict]) : 'There is nothing to deploy.');
  return failed ? 1 : 0;
}

async function buttons(
  reins: Reins & SignedIn,
  { options: { button = [], agent }, env, out }: Deploy,
): Promise<number> {
  const { user } = reins;
  if (!env.REINS_PUBLIC_URL?.trim() && user.org.environment !== 'practice') {
    throw invalidUsage('A button has to know where people reach Reins.', 'Set REINS_PUBLIC_URL.');
  }
  out.progress(`Deploying to ${user.org.name}…`);
  const added = await deployButtons(reins, user.id, { objects: button, agent, serverUrl: serverUrl(env) });
  const rows = added.map(({ object, url, layouts }) => [object, url, layouts.join(', ') || 'none: add it by hand']);
  out.result(added, table(['Object', 'Opens', 'Page layouts'], rows));
  return 0;
}

function statusText(statuses: DeployStatus[]): Text {
  const rows = statuses.map(({ tool, version, state }) => [tool, String(version), state]);
  const reasons = statuses.flatMap(({ problem }) => (problem ? `${problem.message}\n${problem.next ?? ''}` : []));
  return lines([table(['Tool', 'Version', 'State'], rows), ...new Set(reasons)]);
}
