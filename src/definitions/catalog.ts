import type { Category, Channel } from '../core/call.ts';
import type { PrepareContext, PreparedTool } from '../tools/kind.ts';
import type { Access } from './access.ts';
import type { ApprovalRule } from './approval-rules.ts';
import type { Budgets } from './budgets.ts';
import type { UntrustedSettings } from './untrusted.ts';

export type Tier = 'core' | 'standard' | 'on-demand';

/** A saved tool or a built-in, with every default filled in. */
export interface Tool {
  name: string;
  version: number;
  kind: string;
  description: string;
  category: Category;
  tier: Tier;
  scope: { channels: Channel[]; agents: string[]; objects: string[] };
  /** The keys of its definition that belong to its kind, as written. */
  settings: Record<string, unknown>;
  /** Throws a `ReinsError` when this user cannot use the tool. */
  prepare(context: PrepareContext): Promise<PreparedTool>;
}

export interface Audience {
  permissionSets: string[];
  groups: string[];
  /** Usernames or ids. */
  users: string[];
}

/** A saved agent, with every default filled in. */
export interface Agent {
  name: string;
  version: number;
  prompt: string;
  model?: string;
  tools: string[];
  /** Admins may always use an agent, so an empty audience is admins only. */
  audience: 'everyone' | Audience;
  maxTools: number;
  maxToolIterations: number;
  recipients: 'any' | 'context';
  /** Absent when the agent may do all that its user may. */
  access?: Access;
  beyondAccess?: string[];
  budgets: Budgets;
  approvalRules: ApprovalRule[];
  untrusted: UntrustedSettings;
}

/** The live definitions at one moment. */
export interface Catalog {
  tools: ReadonlyMap<string, Tool>;
  agents: ReadonlyMap<string, Agent>;
}
