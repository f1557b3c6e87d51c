import type { Channel } from '../core/call.ts';
import type { Tool } from './catalog.ts';

export const SYSTEM_TOOL_NAMES = ['find_tools', 'call_tool', 'check_call'] as const;
export type SystemToolName = (typeof SYSTEM_TOOL_NAMES)[number];

interface Toolbox {
  /** The agent's tools that are usable here, whatever their tier. */
  tools: readonly Pick<Tool, 'tier' | 'category' | 'kind'>[];
  maxTools: number;
  channel: Channel;
}

/** A read of these kinds can carry data out of the org, and is then held once the agent has read untrusted text. */
const RUN_ELSEWHERE = ['mcp', 'apex-class', 'flow', 'prompt-template'];

function mayBeHeld({ category, kind }: Pick<Tool, 'category' | 'kind'>): boolean {
  return category === 'action' || RUN_ELSEWHERE.includes(kind);
}

/** The tools that the gate must add. They count toward `maxTools`. */
export function systemToolsFor({ tools, maxTools, channel }: Toolbox): SystemToolName[] {
  // A chat resumes by itself once a held call is decided; every other client has to ask.
  const checking: SystemToolName[] = channel !== 'chat' && tools.some(mayBeHeld) ? ['check_call'] : [];
  const allOffered = tools.length + checking.length <= maxTools && tools.every(({ tier }) => tier !== 'on-demand');
  return allOffered ? checking : ['find_tools', 'call_tool', ...checking];
}
