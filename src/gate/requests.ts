import type { CallStatus, Category, Channel } from '../core/call.ts';
import type { Problem } from '../core/errors.ts';
import type { Agent, Tier } from '../definitions/catalog.ts';
import type { OrgUser } from '../salesforce/org.ts';
import type { InputSchema, Reach } from '../tools/kind.ts';

/** Who is using which agent, and from where. The channel vouches for `userId`. */
export interface Session {
  userId: string;
  agent: string;
  channel: Channel;
  /** The context record. */
  recordId?: string | undefined;
  conversationId?: string | undefined;
}

export interface CallRequest extends Session {
  tool: string;
  args?: unknown;
  /** The same key from the same user returns the first call. */
  key?: string | undefined;
}

export interface OfferedTool {
  name: string;
  description: string;
  inputSchema: InputSchema;
  category: Category;
  /** `system` for the tools that the gate adds itself. */
  kind: string;
  tier: Tier;
  reach: Reach;
}

/** All that a model sees of an agent's tools, on every channel. */
export interface Offer {
  agent: Agent;
  user: OrgUser;
  record?: { id: string; object: string };
  /** At most `maxTools`, in a stable order. */
  tools: OfferedTool[];
  /** Usable, but only through `find_tools` and `call_tool`. */
  findable: OfferedTool[];
  withheld: { tool: string; reason: Problem }[];
}

export interface CallFilter {
  statuses?: CallStatus[] | undefined;
  agent?: string | undefined;
  tool?: string | undefined;
  channel?: Channel | undefined;
  category?: Category | undefined;
  conversationId?: string | undefined;
  /** Calls whose plan touches this record. */
  recordId?: string | undefined;
  /** Everyone's calls, for holders of View All Data. */
  everyone?: boolean | undefined;
  /** Other people's pending calls that this user may approve. */
  toApprove?: boolean | undefined;
  /** The last id of the previous page. */
  before?: string | undefined;
  limit?: number | undefined;
}

/** What to reverse. A range takes ISO times, of which `from` is included and `to` is not. */
export type UndoTarget = { callId: string } | { conversationId: string } | { agent: string; from: string; to?: string };

export interface UndoRequest extends Pick<Session, 'userId' | 'channel'> {
  target: UndoTarget;
  /** Keeps to the user's own calls, whatever their rights. */
  ownOnly?: boolean | undefined;
}
