import { suggest } from '../core/nearest.ts';
import type { Catalog } from './catalog.ts';
import { checkCeiling } from './ceiling.ts';
import { type Change, changesFor, type Proposal } from './changes.ts';
import { about, type Candidate } from './check-alone.ts';
import { type AgentDefinition, labelOf } from './definition.ts';
import { type Finding, type Remark, toFinding } from './findings.ts';
import { catalogOf } from './load-catalog.ts';
import { agentSchema } from './schemas.ts';
import { type Latest, live } from './stored.ts';

export interface Review {
  changes: Change[];
  /** Any one of these keeps everything from being saved. */
  errors: Finding[];
  warnings: Finding[];
}

/** Checks a proposal against itself and against what is stored. It awaits nothing, so it can run inside a commit. */
export function checkTogether(proposal: Proposal, latest: Latest): Review {
  const { candidates } = proposal;
  const changes = changesFor(proposal, latest);
  const retired = new Set(changes.filter(({ outcome }) => outcome === 'retired').map(labelOf));
  const catalog = catalogOf([
    ...live(latest).filter((stored) => !retired.has(labelOf(stored))),
    ...changes.flatMap(({ after, version }) => (after ? [{ definition: after, version }] : [])),
  ]);
  const submitted = new Map(candidates.map((candidate) => [labelOf(candidate), candidate]));
  const toolset = { tools: catalog.tools, retired, submitted };

  const agentErrors = [...catalog.agents.values()].flatMap((agent) => {
    const label = labelOf({ type: 'agent', name: agent.name });
    const candidate = submitted.get(label);
    if (candidate && !candidate.definition) return [];
    const assigned = [...new Set(agent.tools)].flatMap((name) => catalog.tools.get(name) ?? []);
    const remarks = [...checkToolNames(agent.tools, toolset), ...checkCeiling(agent, assigned)];
    return remarks.map((remark) => toFinding(remark, label, candidate?.locate?.(remark.path)));
  });
  // An agent with other mistakes has its list of tools checked too, so that one run shows everything.
  const misshapenErrors = candidates
    .filter(({ type, definition }) => type === 'agent' && !definition)
    .flatMap((candidate) => {
      const { data: names = [] } = agentSchema.shape.tools.safeParse((candidate.value as AgentDefinition).tools);
      return checkToolNames(names, toolset).map((remark) => about(candidate, remark));
    });
  return {
    changes,
    errors: [
      ...clashes(candidates, latest, retired),
      ...candidates.flatMap((one) => kindChange(one, latest)),
      ...agentErrors,
      ...misshapenErrors,
    ],
    warnings: candidates.flatMap((candidate) =>
      idleScopes(candidate, catalog).map((remark) => about(candidate, remark)),
    ),
  };
}

/** Names that differ only in letter case clash too: people confuse them, and so do some file systems. */
function clashes(candidates: Candidate[], latest: Latest, retired: Set<string>): Finding[] {
  const staying = live(latest).filter((stored) => !retired.has(labelOf(stored)));
  const stored = new Map(staying.map((version) => [labelOf(version).toLowerCase(), version.name]));
  const seen = new Map<string, Candidate>();
  return candidates.flatMap((candidate) => {
    const key = labelOf(candidate).toLowerCase();
    const [first, storedName = candidate.name] = [seen.get(key), stored.get(key)];
    const path = [candidate.type];
    if (first) {
      const place = first.locate?.(path);
      const message = `It is defined twice${place ? `; the first is at ${place.file}:${place.line}` : ''}.`;
      return [about(candidate, { path, message, fix: 'Remove or rename one of them.' })];
    }
    seen.set(key, candidate);
    if (storedName === candidate.name) return [];
    const message = `Its name differs only in letter case from the saved "${storedName}".`;
    return [about(candidate, { path, message, fix: `Write "${storedName}", or choose another name.` })];
  });
}

function kindChange(candidate: Candidate, latest: Latest): Finding[] {
  const [before, after] = [latest.get(labelOf(candidate))?.definition, candidate.definition];
  if (!before || !after || !('kind' in before) || !('kind' in after) || before.kind === after.kind) return [];
  const message = `It was saved as a ${before.kind} tool, and a tool's kind cannot change.`;
  return [about(candidate, { path: ['kind'], message, fix: `Give the ${after.kind} tool a name of its own.` })];
}

interface Toolset {
  tools: Catalog['tools'];
  /** By label, as is `submitted`. */
  retired: Set<string>;
  submitted: Map<string, Candidate>;
}

function checkToolNames(names: string[], { tools, retired, submitted }: Toolset): Remark[] {
  const seen = new Set<string>();
  return names.flatMap((name, index): Remark[] => {
    const remark = (message: string, fix: string): Remark[] => [{ path: ['tools', index], message, fix }];
    if (seen.has(name)) return remark(`"${name}" is listed twice.`, 'List it once.');
    seen.add(name);
    const label = labelOf({ type: 'tool', name });
    // A tool with errors of its own still has its name, and is not reported again as missing.
    if (tools.has(name) || submitted.has(label)) return [];
    if (retired.has(label)) {
      return remark(`It has the tool "${name}", which would be retired.`, 'Keep the tool, or take it from the agent.');
    }
    return remark(`There is no tool "${name}".`, suggest(name, tools.keys(), 'Define it, or take it from the list.'));
  });
}

/** Scopes that keep a tool from ever appearing. They are no errors, since a tool may be saved before its agent. */
function idleScopes({ type, name, definition }: Candidate, { tools, agents }: Catalog): Remark[] {
  if (!definition) return [];
  if (type === 'tool') {
    return (tools.get(name)?.scope.agents ?? []).flatMap((agent, index) => {
      if (agents.has(agent)) return [];
      const fix = suggest(agent, agents.keys(), 'Define that agent, or take it from the scope.');
      return [{ path: ['scope', 'agents', index], message: `Its scope names "${agent}", which is no agent.`, fix }];
    });
  }
  return (agents.get(name)?.tools ?? []).flatMap((tool, index) => {
    const allowed = tools.get(tool)?.scope.agents ?? [];
    if (allowed.length === 0 || allowed.includes(name)) return [];
    const message = `The scope of "${tool}" leaves this agent out, so it will never be offered.`;
    return [{ path: ['tools', index], message, fix: `Add ${name} to the tool's scope.agents.` }];
  });
}
