import { wireTools } from '../../agent/wire-tools.ts';
import { type Problem, ReinsError } from '../../core/errors.ts';
import type { Agent, Tool } from '../../definitions/catalog.ts';
import { checkAlone } from '../../definitions/check-alone.ts';
import { idOf } from '../../definitions/definition.ts';
import { diffDefinitions } from '../../definitions/edit.ts';
import { loadCatalog, toAgent } from '../../definitions/load-catalog.ts';
import type { Source } from '../../definitions/read-yaml.ts';
import type { Report } from '../../definitions/save.ts';
import { listVersions } from '../../definitions/stored.ts';
import { prepareNarrowed } from '../../gate/access/govern.ts';
import { Narrowing } from '../../gate/access/narrowing.ts';
import { placeTools, toOffered } from '../../gate/offer/offer.ts';
import type { OfferedTool } from '../../gate/requests.ts';
import { isOutage, type OrgReader } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import type { PrepareContext } from '../../tools/kind.ts';
import { meterFor, wireTool } from './tool-impact.ts';
import { findWidenings } from './widenings.ts';
import { type WorstCase, worstCase } from './worst-case.ts';

/** An agent as its editor holds it: what saving would find, cost and widen. */
export interface DraftAgent extends Report {
  /** Absent while the definition is too faulty to be read. */
  impact?: {
    /** Of each request in chat, counting the tools that need a context record. */
    tokens: number;
    estimated: boolean;
    tools: { name: string; tokens: number; offered: boolean }[];
    withheld: { tool: string; reason: Problem }[];
    worstCase: WorstCase;
    widenings: string[];
  };
}

export async function reviewDraftAgent(
  store: Store,
  org: OrgReader,
  value: unknown,
  defaultModel: string | undefined,
): Promise<DraftAgent> {
  const report = await diffDefinitions(store, org, [value]);
  const definition = checkAlone({ value }).candidate?.definition;
  if (!definition || 'tool' in definition) return report;
  const agent = toAgent(definition, 0);
  const [catalog, meter, user] = await Promise.all([
    loadCatalog(store),
    meterFor(agent.model ?? defaultModel),
    org.user(),
  ]);
  const inChat = agent.tools.flatMap((name) => catalog.tools.get(name) ?? []).filter((tool) => mayChat(agent, tool));
  const verdicts = await Promise.all(inChat.map((tool) => offerOf(agent, tool, { org, user })));
  const available = verdicts.filter((verdict) => 'name' in verdict);
  const { tools, findable } = placeTools(available, agent.maxTools, 'chat');
  const saved = catalog.agents.has(agent.name) ? await listVersions(store.db, idOf(definition)) : [];
  const asSource = (written: unknown): Source => ({ path: agent.name, text: JSON.stringify(written) });
  const widenings = await findWidenings(store, org, {
    before: saved.slice(0, 1).map((version) => asSource(version.definition)),
    after: [asSource(definition)],
    agent: agent.name,
  });
  return {
    ...report,
    impact: {
      tokens: tools.length > 0 ? meter.count(wireTools(meter.provider, tools)) : 0,
      estimated: meter.provider !== 'openai',
      tools: [...tools, ...findable].map((tool) => ({
        name: tool.name,
        tokens: meter.count(wireTool(meter.provider, tool)),
        offered: tools.includes(tool),
      })),
      withheld: verdicts.filter((verdict) => 'reason' in verdict),
      worstCase: await worstCase(agent, catalog, org),
      widenings: widenings.map(({ message }) => message),
    },
  };
}

function mayChat({ name }: Agent, { scope: { channels, agents } }: Tool): boolean {
  return (channels.length === 0 || channels.includes('chat')) && (agents.length === 0 || agents.includes(name));
}

async function offerOf(
  agent: Agent,
  tool: Tool,
  context: PrepareContext,
): Promise<OfferedTool | { tool: string; reason: Problem }> {
  try {
    const whole = await tool.prepare(context);
    if (!agent.access || (whole.reach.opaque && agent.beyondAccess?.includes(tool.name))) return toOffered(tool, whole);
    const narrowed = await prepareNarrowed(tool, new Narrowing(agent, { userId: context.user.id }), context);
    if (narrowed instanceof ReinsError) throw narrowed;
    return toOffered(tool, narrowed);
  } catch (error) {
    if (!(error instanceof ReinsError) || isOutage(error)) throw error;
    return { tool: tool.name, reason: error.problem };
  }
}
