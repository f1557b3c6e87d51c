import type { Category } from '../../core/call.ts';
import { type Problem, ReinsError } from '../../core/errors.ts';
import { digestOf, type Json, type JsonObject } from '../../core/json.ts';
import type { Effect } from '../../core/plan.ts';
import type { Agent, Catalog, Tool } from '../../definitions/catalog.ts';
import { parsePrompt } from '../../definitions/merge-fields.ts';
import { prepareNarrowed } from '../../gate/access/govern.ts';
import { Narrowing } from '../../gate/access/narrowing.ts';
import { isOutage, OrgError, type OrgReader, type OrgUser } from '../../salesforce/org.ts';
import { DEFAULT_MAX_ROWS } from '../../tools/file-mapping/survey.ts';
import type { Reach } from '../../tools/kind.ts';
import { type Grant, merged, withinAccess } from './grants.ts';

/** The most that an agent can do on any channel, with any context record, for a user who may do all that the caller may. */
export interface WorstCase extends Pick<Agent, 'audience' | 'recipients' | 'budgets' | 'approvalRules' | 'untrusted'> {
  /** Whether the agent has `access`. */
  narrowed: boolean;
  grants: Grant[];
  /** The tools that send messages or charge. */
  sends: { tool: string; effects: Effect[] }[];
  /** Imports answer to no budget. */
  imports: { tool: string; maxRows: number }[];
  /** The tools whose reach Reins cannot see or narrow. `digest` changes with their settings. */
  opaque: { tool: string; category: Category; effects: Effect[]; systemMode?: Reach['systemMode']; digest: string }[];
  /** The tools that could not be prepared, so that nothing above counts them. */
  unknown: { tool: string; reason: Problem; digest: string }[];
}

interface Reached {
  tool: Tool;
  reach: Reach;
}

const NO_ORG = new OrgError(0, 'no_org', 'No org is configured.');
/** Stands in for an org and its user, so that the tools that need neither can still be prepared. */
const OFFLINE = new Proxy({} as OrgReader & OrgUser, { get: () => () => Promise.reject(NO_ORG) });

export async function worstCase(agent: Agent, { tools }: Catalog, org: OrgReader | undefined): Promise<WorstCase> {
  const context = { org: org ?? OFFLINE, user: org ? await org.user() : OFFLINE };
  const narrowing = agent.access && new Narrowing(agent, { userId: org ? context.user.id : '' });
  const assigned = agent.tools
    .flatMap((name) => tools.get(name) ?? [])
    .filter(({ scope }) => scope.agents.length === 0 || scope.agents.includes(agent.name));

  async function reachOf(tool: Tool): Promise<Reached | WorstCase['unknown'][number] | undefined> {
    try {
      const { reach } = await tool.prepare(context);
      if (!narrowing) return { tool, reach };
      if (reach.opaque) return agent.beyondAccess?.includes(tool.name) ? { tool, reach } : undefined;
      const prepared = await prepareNarrowed(tool, narrowing, context);
      return prepared instanceof ReinsError ? undefined : { tool, reach: prepared.reach };
    } catch (error) {
      if (!(error instanceof ReinsError) || (org && isOutage(error))) throw error;
      return { tool: tool.name, reason: error.problem, digest: digestOfTool(tool) };
    }
  }

  const verdicts = (await Promise.all(assigned.map(reachOf))).filter((verdict) => verdict !== undefined);
  const reached = verdicts.filter((verdict) => 'reach' in verdict);
  const narrowed = org && narrowing?.reader(org);
  const asked = [...reached.flatMap(grantsOf), ...promptGrants(agent)];
  const { audience, recipients, budgets, approvalRules, untrusted } = agent;
  return {
    narrowed: agent.access !== undefined,
    grants: merged((await Promise.all(asked.map((grant) => withinAccess(agent, grant, narrowed)))).flat()),
    ...byTool(reached),
    unknown: verdicts.filter((verdict) => 'reason' in verdict),
    ...{ audience, recipients, budgets, approvalRules, untrusted },
  };
}

function byTool(reached: Reached[]): Pick<WorstCase, 'sends' | 'imports' | 'opaque'> {
  return {
    sends: reached.flatMap(({ tool, reach }) => {
      const effects = reach.effects.filter((effect) => effect === 'send' || effect === 'charge');
      return effects.length > 0 ? { tool: tool.name, effects } : [];
    }),
    imports: reached
      .filter(({ tool }) => tool.kind === 'file-mapping')
      .map(({ tool }) => ({ tool: tool.name, maxRows: Number(tool.settings.maxRows ?? DEFAULT_MAX_ROWS) })),
    opaque: reached
      .filter(({ reach }) => reach.opaque)
      .map(({ tool, reach: { effects, systemMode } }) => {
        return { tool: tool.name, category: tool.category, effects, systemMode, digest: digestOfTool(tool) };
      }),
  };
}

function digestOfTool({ kind, category, settings }: Tool): string {
  return digestOf([kind, category, settings as JsonObject] satisfies Json);
}

function grantsOf({ tool, reach }: Reached): Grant[] {
  const where = typeof tool.settings.where === 'string' ? [tool.settings.where] : [];
  return reach.objects.flatMap(({ object, operations, fields }) =>
    operations.map((operation): Grant => {
      const grant = { object, operation, ...(fields && { fields }), masked: [], where, through: [tool.name] };
      if (operation === 'read') return tool.category === 'read' ? grant : { ...grant, operation: 'refer' };
      return tool.name === 'submit_for_approval' ? { ...grant, operation: 'submit' } : grant;
    }),
  );
}

/** The context record may be of any object, and so may its parents. */
function promptGrants({ prompt }: Agent): Grant[] {
  const fields = parsePrompt(prompt).flatMap((piece) =>
    typeof piece !== 'string' && piece.source === 'record' ? piece.path.slice(-1) : [],
  );
  return fields.length > 0
    ? [{ object: '*', operation: 'read', fields, masked: [], where: [], through: ['prompt'] }]
    : [];
}
