import { MINUTE } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import type { Agent, Tool } from '../../definitions/catalog.ts';
import { isMember } from '../../salesforce/identity.ts';
import { objectOfId } from '../../salesforce/ids.ts';
import { isOutage, type RequestObserver } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import type { PreparedTool } from '../../tools/kind.ts';
import { governed } from '../access/govern.ts';
import type { Actor, GateContext, Snapshot } from '../context.ts';
import type { Session } from '../requests.ts';
import { stoppedBy } from '../stops.ts';
import type { UntrustedWatch } from '../untrusted/watch.ts';
import { namesUser } from '../users.ts';

/** A session whose user may use its agent and read its context record. */
export interface Admission extends Actor {
  session: Session;
  snapshot: Snapshot;
  agent: Agent;
  record?: { id: string; object: string };
  /** Set while a call runs, to note the untrusted text that it reads. */
  watch?: UntrustedWatch;
}

export function assertRunning(snapshot: Snapshot, subject: Session & { tool?: string }): void {
  const stopped = stoppedBy(snapshot.stops, subject);
  if (stopped) throw ReinsError.from(stopped);
}

export async function admit(
  gate: GateContext,
  snapshot: Snapshot,
  session: Session,
  observe?: RequestObserver,
): Promise<Admission> {
  const actor = await gate.actor(session.userId, observe);
  const agent = snapshot.catalog.agents.get(session.agent);
  if (!agent) {
    const usable = (await agentsFor(snapshot, actor)).map(({ name }) => name);
    const next = suggest(session.agent, usable, 'An admin adds agents with `reins apply`.');
    throw new ReinsError('agent', 'unknown_agent', `There is no agent "${session.agent}".`, next);
  }
  if (!(await serves(agent, actor))) {
    const message = `${actor.user.username} is not in the audience of the agent ${agent.name}.`;
    throw new ReinsError('agent', 'not_in_audience', message, "Ask an admin to add you to the agent's audience.");
  }
  const admission: Admission = { ...actor, session, snapshot, agent };
  if (session.recordId) admission.record = await contextRecord(gate, actor, session.recordId);
  return admission;
}

export async function agentsFor({ catalog }: Snapshot, actor: Actor): Promise<Agent[]> {
  const agents = [...catalog.agents.values()];
  const served = await Promise.all(agents.map((agent) => serves(agent, actor)));
  return agents.filter((_, index) => served[index]);
}

async function serves({ audience }: Agent, { user, org }: Actor): Promise<boolean> {
  if (audience === 'everyone' || user.admin || audience.users.some((name) => namesUser(name, user))) return true;
  if (audience.permissionSets.length + audience.groups.length === 0) return false;
  return isMember(await org.memberships(), audience);
}

function contextRecord(gate: GateContext, { user, org }: Actor, id: string): Promise<{ id: string; object: string }> {
  return gate.remember(`record ${user.id} ${id}`, MINUTE, async () => {
    const { name: object } = await objectOfId(org, id);
    const [found] = await readRecords(org, { object, fields: ['Id'], values: [id] });
    if (found) return { id: String(found.Id), object };
    const message = `The context record ${id} does not exist, or is not shared with you.`;
    throw new ReinsError('salesforce', 'record_not_found', message, 'Use a record that you can open in Salesforce.');
  });
}

export function assignedTool({ agent, snapshot }: Admission, name: string): Tool {
  const assigned = agent.tools.includes(name);
  const tool = assigned ? snapshot.catalog.tools.get(name) : undefined;
  if (tool) return tool;
  if (assigned) throw new ReinsError('agent', 'tool_retired', `The tool ${name} was retired.`, 'Use another tool.');
  // A real tool's name is no misspelling, and the nearest name would do something else.
  const next = snapshot.catalog.tools.has(name)
    ? 'Tell the user that this agent cannot do that. An admin can assign the tool.'
    : suggest(name, agent.tools, 'Use one of the tools on offer.');
  throw new ReinsError('agent', 'tool_not_assigned', `The agent ${agent.name} has no tool "${name}".`, next);
}

/** The one test of whether a tool may appear, which also guards running it. */
export async function usable(gate: GateContext, admission: Admission, tool: Tool): Promise<PreparedTool> {
  assertInScope(admission, tool);
  const { user, connection } = admission;
  const whole = await gate.remember(`tool ${user.id} ${tool.name} ${tool.version}`, MINUTE, () =>
    tool.prepare({ user, org: connection.reader() }).catch(keepIfLasting),
  );
  if (whole instanceof ReinsError) throw whole;
  const prepared = await governed(gate, admission, tool, whole);
  if (prepared.remote) await gate.servers.assertUnchanged(prepared.remote);
  if (prepared.needsRecord) assertRecord(admission, tool, prepared.needsRecord === true ? [] : prepared.needsRecord);
  return prepared;
}

function keepIfLasting(error: unknown): ReinsError {
  if (error instanceof ReinsError && !isOutage(error)) return error;
  throw error;
}

function assertInScope(admission: Admission, tool: Tool): void {
  const { channels, agents, objects } = tool.scope;
  const outOfScope = (where: string): ReinsError =>
    new ReinsError('agent', 'out_of_scope', `${tool.name} is limited to ${where}.`, 'Use another tool.');
  if (channels.length > 0 && !channels.includes(admission.session.channel)) {
    throw outOfScope(`these channels: ${channels.join(', ')}`);
  }
  if (agents.length > 0 && !agents.includes(admission.agent.name))
    throw outOfScope(`these agents: ${agents.join(', ')}`);
  if (objects.length > 0) assertRecord(admission, tool, objects);
}

function assertRecord({ record }: Admission, tool: Tool, objects: string[]): void {
  const fits = objects.length === 0 || objects.some((name) => name.toLowerCase() === record?.object.toLowerCase());
  if (record && fits) return;
  const message = `${tool.name} needs a context record${objects.length > 0 ? ` of ${objects.join(' or ')}` : ''}.`;
  throw new ReinsError('agent', 'out_of_scope', message, 'Ask the user to open the agent on such a record.');
}
