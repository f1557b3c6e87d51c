import { MINUTE } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { digestOf, type JsonObject } from '../../core/json.ts';
import type { PlanHeader } from '../../core/plan.ts';
import { SEARCH_TOOL } from '../../definitions/access.ts';
import type { Agent, Tool } from '../../definitions/catalog.ts';
import { isOutage, type OrgReader, type OrgUser } from '../../salesforce/org.ts';
import type { PrepareContext, PreparedTool, RunContext } from '../../tools/kind.ts';
import type { GateContext } from '../context.ts';
import type { UntrustedWatch } from '../untrusted/watch.ts';
import type { Narrowing } from './narrowing.ts';

/** Who is using which agent, with their own reader. */
interface Subject {
  agent: Agent;
  user: OrgUser;
  org: OrgReader;
  record?: { id: string };
  watch?: UntrustedWatch;
}

const keys = new WeakMap<Agent, string>();

/** Equal for agents that are narrowed in the same way, and undefined for one that is not narrowed. */
function accessKey(agent: Agent): string | undefined {
  if (!agent.access) return undefined;
  const key = keys.get(agent) ?? digestOf([agent.access, agent.beyondAccess ?? []]);
  keys.set(agent, key);
  return key;
}

/** It lasts a minute, as a prepared tool does, so that a change in the org's schema is soon seen. */
function narrowingFor(gate: GateContext, { agent, user, record }: Subject): Promise<Narrowing> {
  return gate.remember(`access ${user.id} ${record?.id} ${accessKey(agent)}`, MINUTE, async () => {
    const { Narrowing } = await import('./narrowing.ts');
    return new Narrowing(agent, { userId: user.id, recordId: record?.id });
  });
}

/** The org as the agent may see it. */
export async function agentReader(gate: GateContext, subject: Subject): Promise<OrgReader> {
  return subject.agent.access ? (await narrowingFor(gate, subject)).reader(subject.org) : subject.org;
}

/** A tool as an agent may use it. `whole` is the tool as it was prepared for the user. */
export async function governed(
  gate: GateContext,
  subject: Subject,
  tool: Tool,
  whole: PreparedTool,
): Promise<PreparedTool> {
  const { agent, user, org } = subject;
  const key = accessKey(agent);
  if (!key) return stamped(agent, whole);
  if (whole.reach.opaque) {
    if (agent.beyondAccess?.includes(tool.name)) return stamped(agent, whole);
    throw withheld(tool, 'What it reaches cannot be narrowed.', 'list it under beyondAccess');
  }
  const narrowing = await narrowingFor(gate, subject);
  const prepared = await gate.remember(`narrowed ${user.id} ${tool.name} ${tool.version} ${key}`, MINUTE, () =>
    prepareNarrowed(tool, narrowing, subject),
  );
  if (prepared instanceof ReinsError) throw prepared;
  const narrow = (context: RunContext): RunContext => ({
    ...context,
    // The watch goes outside, so that what is closed leaves no trace in the marks on a result.
    org: subject.watch?.reader(narrowing.reader(org)) ?? narrowing.reader(context.org),
    unmask: (object, field, ids) => narrowing.unmask(org, object, field, ids),
  });
  const { sampleArgs, sampleFile } = prepared;
  return stamped(agent, {
    ...prepared,
    sampleArgs: sampleArgs && ((context) => sampleArgs(narrow(context))),
    sampleFile: sampleFile && ((context) => sampleFile(narrow(context))),
    async run(args, context) {
      const result = await prepared.run(args, narrow(context));
      return 'header' in result ? narrowing.checkPlan(org, result) : result;
    },
  });
}

/** A tool made from what the agent may see, or why it is withheld. */
export async function prepareNarrowed(
  tool: Tool,
  narrowing: Narrowing,
  { user, org: whole }: PrepareContext,
): Promise<PreparedTool | ReinsError> {
  const org = narrowing.reader(whole);
  try {
    if (tool.name === SEARCH_TOOL && !(await org.listObjects()).some(({ searchable }) => searchable)) {
      return withheld(tool, 'A search would also match hidden fields.', 'list it under beyondAccess');
    }
    const prepared = await tool.prepare({ user, org });
    narrowing.assertReaches(prepared.reach);
    return prepared;
  } catch (error) {
    if (!(error instanceof ReinsError) || isOutage(error)) throw error;
    return withheld(tool, error.message, "widen the agent's access");
  }
}

function withheld({ name }: Tool, why: string, remedy: string): ReinsError {
  const message = `${name} is outside this agent's access. ${why}`;
  return new ReinsError('policy', 'outside_access', message, `Use another tool. An admin can ${remedy}.`);
}

/** Marks what outlives a call, cursors and plans, with the agent that it was made for. */
function stamped(agent: Agent, tool: PreparedTool): PreparedTool {
  const access = accessKey(agent);
  return {
    ...tool,
    async run(args, context) {
      const result = await tool.run(args, {
        ...context,
        async resume(cursor) {
          const { agentVersion, rest = null } = (await context.resume(cursor)) as JsonObject;
          if (agentVersion === agent.version) return rest;
          const message = 'The agent was changed since that cursor was made.';
          throw new ReinsError('input', 'invalid_cursor', message, 'Call again without one.');
        },
      });
      if ('header' in result) return access ? { ...result, header: { ...result.header, access } } : result;
      const { continuation: rest } = result;
      return rest === undefined ? result : { ...result, continuation: { agentVersion: agent.version, rest } };
    },
  };
}

/** Whether the agent may see all that it could when the plan was made. */
export function isSameAccess(agent: Agent, { access }: PlanHeader): boolean {
  return !agent.access || access === accessKey(agent);
}
