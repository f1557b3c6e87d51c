import type { Channel } from '../core/call.ts';
import { KINDS } from '../tools/kinds.ts';
import type { Tool } from './catalog.ts';

export const SYSTEM_TOOL_NAMES = ['find_tools', 'call_tool', 'check_call'] as const;
export type SystemToolName = (typeof SYSTEM_TOOL_NAMES)[number];

interface Toolbox {
  /** The agent's tools that are usable here, whatever their tier. */
  tools: readonly Pick<Tool, 'tier' | 'category' | 'kind'>[];
  maxTools: number;
  channel: Channel;
}

/** A kind that can be an action answers with a plan as a read too, which is held once untrusted text was read. */
function mayBeHeld({ category, kind }: Pick<Tool, 'category' | 'kind'>): boolean {
  return category === 'action' || KINDS.some((each) => each.name === kind && !each.category.lock);
}

/** The tools that the gate must add. They count toward `maxTools`. */
export function systemToolsFor({ tools, maxTools, channel }: Toolbox): SystemToolName[] {
  // A chat resumes by itself once a held call is decided; every other client has to ask.
  const checking: SystemToolName[] = channel !== 'chat' && tools.some(mayBeHeld) ? ['check_call'] : [];
  const allOffered = tools.length + checking.length <= maxTools && tools.every(({ tier }) => tier !== 'on-demand');
  return allOffered ? checking : ['find_tools', 'call_tool', ...checking];
}
