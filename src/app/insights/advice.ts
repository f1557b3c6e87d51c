import { DAY } from '../../core/clock.ts';
import type { Agent } from '../../definitions/catalog.ts';
import { listVersions } from '../../definitions/stored.ts';
import type { Store } from '../../store/store.ts';
import { meterFor, wireTool } from '../impact/tool-impact.ts';
import type { Reins } from '../reins.ts';
import { NOTHING, rollUpCalls, type Sums } from './roll-up.ts';
import { agentDays, CHARS_PER_TOKEN, firstDay, priceOf, sumsSince, totals } from './usage.ts';

/** One change that would make an agent cheaper. */
export interface Advice {
  kind: 'unused' | 'heavy' | 'picklist';
  agent: string;
  /** A tool, or a picklist as `Object.Field`. */
  subject: string;
  /** How often it was called or looked up in the period. */
  uses: number;
  /** What the tool's schema, or the picklist's values, weigh in one request. */
  tokens: number;
  /** What the change would have saved over the period, in chat. */
  savedTokens: number;
  savedDollars?: number | undefined;
}

export const ADVICE_DAYS = 28;
const HEAVY_TOKENS = 200;
const MOST_HEAVY = 5;
const FEWEST_LOOKUPS = 3;

type Use = Sums & { tool: string; picklist: string };

/** The greatest saving first. Schemas are measured as chat offers them to `adminId`. */
export async function advise(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  adminId: string,
  defaultModel?: string,
): Promise<Advice[]> {
  // A tool whose calls are still to be counted would look unused.
  if (await rollUpCalls(store)) return [];
  const first = firstDay(store, ADVICE_DAYS);
  const spending = totals(await agentDays(store.db, first), 'agent');
  const allUses = await sumsSince(store.db, first, ['agent', 'tool', 'picklist']);
  const found: Advice[] = [];
  for (const agent of await gate.agents(adminId)) {
    const spent = spending.get(agent.name) ?? NOTHING;
    const uses = allUses.filter((use) => use.agent === agent.name);
    const [byTool, longHeld] = [totals(uses, 'tool'), await heldThroughout(store, agent, first * DAY)];
    const { tools } = await gate.offer({ userId: adminId, agent: agent.name, channel: 'chat' });
    const { provider, count } = await meterFor(agent.model ?? defaultModel);
    const schemas = tools.flatMap((tool): Omit<Advice, 'agent'>[] => {
      const [calls, tokens] = [byTool.get(tool.name)?.calls ?? 0, count(wireTool(provider, tool))];
      const about = { subject: tool.name, uses: calls, tokens };
      if (tool.kind === 'system') return [];
      if (calls === 0 && longHeld(tool.name))
        return [{ ...about, kind: 'unused', savedTokens: tokens * spent.requests }];
      // On demand, each use takes one more request, to find the tool.
      const savedTokens = Math.max(0, tokens * spent.requests - calls * meanRequest(spent));
      return tokens >= HEAVY_TOKENS ? [{ ...about, kind: 'heavy', savedTokens }] : [];
    });
    for (const each of [...schemas, ...picklists(agent, uses, spent)]) {
      found.push({ ...each, agent: agent.name, savedDollars: priceOf(each.savedTokens, spent) });
    }
  }
  const heaviest = found
    .filter(({ kind }) => kind === 'heavy')
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_HEAVY);
  return [...found.filter(({ kind }) => kind !== 'heavy'), ...heaviest].sort((a, b) => b.savedTokens - a.savedTokens);
}

/** Whether the agent has had a tool in every version since that time. */
async function heldThroughout(store: Store, { name }: Agent, since: number): Promise<(tool: string) => boolean> {
  const versions = await listVersions(store.db, { type: 'agent', name });
  const inForce = versions.slice(0, versions.findIndex(({ savedAt }) => Date.parse(savedAt) <= since) + 1);
  return (tool) =>
    inForce.length > 0 &&
    inForce.every(({ definition, retired }) => !retired && 'agent' in definition && definition.tools?.includes(tool));
}

/** A look-up costs one more model request. In the prompt, the values cost their tokens in every request that remains. */
function picklists({ prompt }: Agent, uses: Use[], spent: Sums): Omit<Advice, 'agent'>[] {
  return uses.flatMap(({ picklist, calls, result_chars }) => {
    if (!picklist || calls < FEWEST_LOOKUPS || prompt.toLowerCase().includes(`picklist.${picklist.toLowerCase()}`))
      return [];
    const tokens = Math.ceil(result_chars / calls / CHARS_PER_TOKEN);
    const savedTokens = calls * meanRequest(spent) - Math.max(0, spent.requests - calls) * tokens;
    return savedTokens > 0 ? { kind: 'picklist', subject: picklist, uses: calls, tokens, savedTokens } : [];
  });
}

function meanRequest({ input_tokens, requests }: Sums): number {
  return requests > 0 ? Math.round(input_tokens / requests) : 0;
}
