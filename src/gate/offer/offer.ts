import type { Channel } from '../../core/call.ts';
import { type Problem, toProblem } from '../../core/errors.ts';
import type { Tool } from '../../definitions/catalog.ts';
import { systemToolsFor } from '../../definitions/system-tools.ts';
import { isOutage } from '../../salesforce/org.ts';
import type { PreparedTool } from '../../tools/kind.ts';
import type { GateContext } from '../context.ts';
import type { Offer, OfferedTool } from '../requests.ts';
import { type Admission, assignedTool, usable } from './admission.ts';
import { SYSTEM_TOOLS } from './system-tools.ts';

export async function buildOffer(gate: GateContext, admission: Admission): Promise<Offer> {
  const { agent, user, record, session } = admission;
  const verdicts = await Promise.all(agent.tools.map((name) => judge(gate, admission, name)));
  const available = verdicts.filter((verdict) => 'name' in verdict);
  return {
    agent,
    user,
    ...(record && { record }),
    ...placeTools(available, agent.maxTools, session.channel),
    withheld: verdicts.filter((verdict) => 'reason' in verdict),
  };
}

/** Which of the available tools go into a request, and which the model has to find. */
export function placeTools(
  available: OfferedTool[],
  maxTools: number,
  channel: Channel,
): Pick<Offer, 'tools' | 'findable'> {
  const system = systemToolsFor({ tools: available, maxTools, channel });
  const ofTier = (tier: Tool['tier']): OfferedTool[] => available.filter((tool) => tool.tier === tier);
  const ranked = [...ofTier('core'), ...ofTier('standard')];
  const room = Math.max(0, maxTools - system.length);
  return {
    tools: [...ranked.slice(0, room), ...system.map((name) => SYSTEM_TOOLS[name])].slice(0, maxTools),
    findable: [...ranked.slice(room), ...ofTier('on-demand')],
  };
}

export function toOffered(tool: Tool, { inputSchema, reach }: PreparedTool): OfferedTool {
  const { name, description, category, kind, tier } = tool;
  return { name, description, inputSchema, category, kind, tier, reach };
}

/** A stopped tool stays on offer and is refused when called, so that the model can say why. */
async function judge(
  gate: GateContext,
  admission: Admission,
  name: string,
): Promise<OfferedTool | { tool: string; reason: Problem }> {
  try {
    const tool = assignedTool(admission, name);
    return toOffered(tool, await usable(gate, admission, tool));
  } catch (error) {
    if (isOutage(error)) throw error;
    return { tool: name, reason: toProblem(error) };
  }
}
