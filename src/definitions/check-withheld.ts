import { ReinsError } from '../core/errors.ts';
import { findField } from '../salesforce/fields.ts';
import { isOutage, type OrgReader } from '../salesforce/org.ts';
import type { Reach } from '../tools/kind.ts';
import { type Access, accessTo, missingOperation } from './access.ts';
import type { Catalog, Tool } from './catalog.ts';
import { about, type Candidate } from './check-alone.ts';
import type { AgentDefinition } from './definition.ts';
import type { Finding, Remark } from './findings.ts';
import { catalogOf } from './load-catalog.ts';
import { type Latest, live } from './stored.ts';
import { visibilityOf } from './visibility.ts';

/** Warns of the assigned tools that an agent's `access` would withhold, as far as their reach tells. */
export async function checkWithheld(candidates: Candidate[], latest: Latest, org: OrgReader): Promise<Finding[]> {
  const proposed = candidates.flatMap(({ definition }) => (definition ? { definition, version: 0 } : []));
  let catalog: Catalog | undefined;
  const found = candidates.map(async (candidate) => {
    const { definition: agent } = candidate;
    if (!agent || 'tool' in agent || !agent.access) return [];
    catalog ??= catalogOf([...live(latest), ...proposed]);
    const remarks = (agent.tools ?? []).map((name, at) => remarkOn(agent, catalog?.tools.get(name), at, org));
    return (await Promise.all(remarks)).flatMap((remark) => (remark ? about(candidate, remark) : []));
  });
  return (await Promise.all(found)).flat();
}

async function remarkOn(
  { access = {}, beyondAccess }: AgentDefinition,
  tool: Tool | undefined,
  at: number,
  org: OrgReader,
): Promise<Remark | undefined> {
  if (!tool || beyondAccess?.includes(tool.name)) return undefined;
  try {
    const { reach } = await tool.prepare({ org, user: await org.user() });
    const why = reach.opaque
      ? 'What it reaches cannot be narrowed.'
      : (missingOperation(access, reach) ?? (await closedField(access, reach, org)));
    if (!why) return undefined;
    const fix = `${reach.opaque ? 'List it under "beyondAccess"' : 'Widen "access"'}, or take it out of "tools".`;
    return { path: ['tools', at], message: `"access" withholds ${tool.name} from this agent. ${why}`, fix };
  } catch (error) {
    // A tool that cannot be prepared at all has a finding of its own.
    if (!(error instanceof ReinsError) || isOutage(error)) throw error;
    return undefined;
  }
}

async function closedField(access: Access, { objects }: Reach, org: OrgReader): Promise<string | undefined> {
  for (const { object: name, fields = [] } of objects) {
    const rule = accessTo(access, name);
    if (!rule) continue;
    const object = await org.describe(name);
    const needed = fields.flatMap((field) => findField(object, field) ?? []);
    const closed = needed.find((field) => visibilityOf(rule, object, field) === 'closed');
    if (closed) return `${object.name}.${closed.name} is closed.`;
  }
  return undefined;
}
