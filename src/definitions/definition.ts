import type { Category } from '../core/call.ts';
import type { WrittenBudgets } from './budgets.ts';
import type { Agent, Audience, Tier, Tool } from './catalog.ts';

export const BUILT_IN_KIND = 'built-in';

/** Model providers allow 64 characters, and MCP clients put the server's name in front of a tool's. */
export const MAX_NAME_LENGTH = 48;

export const MAX_DEFINITION_BYTES = 256 * 1024;

export const CEILINGS = {
  maxTools: { min: 1, max: 100, blank: 25 },
  maxToolIterations: { min: 3, max: 25, blank: 6 },
} as const;

/** A tool as its admin wrote it, with no default filled in. Any other key belongs to its kind. */
export interface ToolDefinition {
  tool: string;
  kind: string;
  description?: string;
  category?: Category;
  tier?: Tier;
  scope?: Partial<Tool['scope']>;
}

/** An agent as its admin wrote it, with no default filled in. */
export interface AgentDefinition extends Partial<Omit<Agent, 'name' | 'version' | 'audience' | 'budgets'>> {
  agent: string;
  audience?: 'everyone' | Partial<Audience>;
  budgets?: WrittenBudgets;
}

export type Definition = ToolDefinition | AgentDefinition;

/** A tool and an agent may share a name. */
export interface DefinitionId {
  type: 'tool' | 'agent';
  name: string;
}

export function idOf(definition: Definition): DefinitionId {
  return 'tool' in definition ? { type: 'tool', name: definition.tool } : { type: 'agent', name: definition.agent };
}

/** Such as `tool open_cases`: how messages name a definition, and its key in a map. */
export function labelOf({ type, name }: DefinitionId): string {
  return `${type} ${name}`;
}
