import type { Agent, Catalog } from '../../definitions/catalog.ts';
import { checkAlone } from '../../definitions/check-alone.ts';
import { type Definition, idOf, labelOf } from '../../definitions/definition.ts';
import { catalogOf } from '../../definitions/load-catalog.ts';
import { readYaml, type Source } from '../../definitions/read-yaml.ts';
import { live, readLatest } from '../../definitions/stored.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import { widerApproval, widerAudience, widerBudgets, widerTrust } from './wider-controls.ts';
import { widerAccess, widerGrants } from './wider-data.ts';
import { type WorstCase, worstCase } from './worst-case.ts';

/** One way in which a change lets an agent do more, or may: what cannot be shown to be no wider counts as wider. */
export interface Widening {
  agent: string;
  message: string;
}

interface Comparison {
  before: readonly Source[];
  after: readonly Source[];
  /** What `after` lacks would be retired, rather than stay as it is. */
  prune?: boolean | undefined;
  /** Compares only this one. */
  agent?: string;
}

/** Saved definitions stand in for those that neither side has. */
export async function findWidenings(
  store: Store,
  org: OrgReader | undefined,
  comparison: Comparison,
): Promise<Widening[]> {
  const [base, proposed] = [definitionsIn(comparison.before), definitionsIn(comparison.after)];
  const changed = new Set(proposed.map((definition) => labelOf(idOf(definition))));
  const saved = live(await readLatest(store.db)).filter((stored) => !changed.has(labelOf(stored)));
  const old = [...saved.map(({ definition }) => definition), ...base];
  const [before, after] = [catalog(old), catalog(comparison.prune ? proposed : [...old, ...proposed])];
  const agents = [...after.agents.values()].filter(({ name }) => name === (comparison.agent ?? name));
  const found = agents.map(async (agent) =>
    (await widerAgent(agent, before, after, org)).map((message) => ({ agent: agent.name, message })),
  );
  return (await Promise.all(found)).flat();
}

/** One that has errors is left out, so whatever replaces it counts as new. */
function definitionsIn(sources: readonly Source[]): Definition[] {
  return readYaml(sources).submissions.flatMap((submission) => checkAlone(submission).candidate?.definition ?? []);
}

function catalog(definitions: Definition[]): Catalog {
  return catalogOf(definitions.map((definition) => ({ definition, version: 0 })));
}

async function widerAgent(agent: Agent, before: Catalog, after: Catalog, org?: OrgReader): Promise<string[]> {
  const earlier = before.agents.get(agent.name) ?? { ...agent, prompt: '', tools: [] };
  const [old, now] = await Promise.all([worstCase(earlier, before, org), worstCase(agent, after, org)]);
  const undecided = !org || now.unknown.length > 0;
  const beyond = (agent.beyondAccess ?? []).filter((tool) => earlier.access && !earlier.beyondAccess?.includes(tool));
  return [
    ...widerGrants(old.grants, now.grants),
    ...(undecided && agent.tools.length > 0 ? widerAccess(earlier.access, agent.access) : []),
    ...beyond.map((tool) => `${tool} may now reach beyond its access.`),
    ...widerTools(old, now),
    ...widerBudgets(old, now, agent.tools),
    ...widerApproval(old, now),
    ...widerTrust(old, now),
    ...widerAudience(old, now),
  ];
}

function widerTools(old: WorstCase, now: WorstCase): string[] {
  const fresh = <T extends { tool: string }>(before: T[], after: T[], covers: (a: T, b: T) => boolean): T[] =>
    after.filter((each) => !before.some((known) => known.tool === each.tool && covers(known, each)));
  const same = (a: { digest: string }, b: { digest: string }): boolean => a.digest === b.digest;
  return [
    ...fresh(old.sends, now.sends, (a, b) => b.effects.every((effect) => a.effects.includes(effect))).map(
      ({ tool, effects }) => `Through ${tool} it can now ${effects.join(' and ')}.`,
    ),
    ...(old.recipients === 'context' && now.recipients === 'any' ? ['It may now email any record.'] : []),
    ...fresh(old.imports, now.imports, (a, b) => a.maxRows >= b.maxRows).map(
      ({ tool, maxRows }) => `Through ${tool} it can now import ${maxRows} rows at a time.`,
    ),
    ...fresh(old.opaque, now.opaque, same).map(({ tool, category, systemMode = 'no' }) => {
      const mode = { yes: ', in system mode', unknown: ', perhaps in system mode', no: '' }[systemMode];
      const approval = category === 'read' ? ', with no approval' : '';
      return `${tool} is new or changed, and runs what Reins cannot narrow${mode}${approval}.`;
    }),
    ...fresh(old.unknown, now.unknown, same).map(
      ({ tool, reason }) => `${tool} is new or changed, and what it reaches cannot be told. ${reason.message}`,
    ),
  ];
}
