import { type Provider, parseModelName } from '../../agent/model-settings.ts';
import { wireTools } from '../../agent/wire-tools.ts';
import type { Card } from '../../core/card.ts';
import { type Problem, ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Tool } from '../../definitions/catalog.ts';
import type { OfferedTool } from '../../gate/requests.ts';
import { type CountTokens, loadTokenCounter } from './tokens.ts';

/** One tool as the model gets it, and what it costs on every request that offers it. */
export interface ToolImpact extends OfferedTool {
  scope: Tool['scope'];
  tokens: number;
  /** An action's card, drawn from sample arguments. Nothing was stored or sent. */
  card?: Card;
  /** Why an action has no sample card. */
  noCard?: Problem;
}

/** How tools are written and counted for one model. */
export interface Meter {
  provider: Provider;
  count: CountTokens;
}

const UNSCOPED: Tool['scope'] = { channels: [], agents: [], objects: [] };

/** With no model named, tools are shown as a compatible server would get them. */
export async function meterFor(model: string | undefined): Promise<Meter> {
  return { provider: model ? parseModelName(model).provider : 'compatible', count: await loadTokenCounter() };
}

export async function toolImpact(
  tool: OfferedTool,
  scope: Tool['scope'] | undefined,
  { provider, count }: Meter,
  drawCard: () => Promise<Card>,
): Promise<ToolImpact> {
  const impact = { ...tool, scope: scope ?? UNSCOPED, tokens: count(wireTool(provider, tool)) };
  if (tool.category === 'read' || tool.kind === 'system') return impact;
  try {
    return { ...impact, card: await drawCard() };
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return { ...impact, noCard: error.problem };
  }
}

/** A tool as it stands anywhere in a request but last, where it may also carry a cache mark. */
export function wireTool(provider: Provider, tool: OfferedTool): JsonObject | undefined {
  return wireTools(provider, [tool, tool])[0];
}
