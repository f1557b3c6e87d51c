import type { Card } from './card.ts';
import type { Problem } from './errors.ts';
import type { Json } from './json.ts';

export const CHANNELS = ['chat', 'mcp', 'api', 'cli'] as const;
export type Channel = (typeof CHANNELS)[number];

export type Category = 'read' | 'action';

export const CALL_STATUSES = [
  'refused',
  'pending',
  'denied',
  'expired',
  'cancelled',
  'stale',
  'approved',
  'sending',
  'succeeded',
  'partial',
  'failed',
  'unknown',
] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

const NEXT: Partial<Record<CallStatus, CallStatus[]>> = {
  pending: ['approved', 'denied', 'expired', 'cancelled'],
  approved: ['sending', 'denied', 'stale', 'expired', 'cancelled', 'failed'],
  sending: ['succeeded', 'partial', 'failed', 'unknown'],
  unknown: ['succeeded', 'partial', 'failed'],
};

export function canMove(from: CallStatus, to: CallStatus): boolean {
  return NEXT[from]?.includes(to) ?? false;
}

/** An open call has no final outcome yet, and keeps the same intent from being proposed again. */
export function isOpen(status: CallStatus): boolean {
  return status in NEXT;
}

/** Whether a command exits 1 and an MCP result has `isError`. */
export function isError(status: CallStatus): boolean {
  return status !== 'succeeded' && status !== 'pending';
}

export interface OrgRequest {
  method: string;
  path: string;
  /** 0 when no reply came. */
  status: number;
  ms: number;
}

/** One use of a tool, as every channel shows it. */
export interface Call {
  id: string;
  status: CallStatus;
  /** What the model reads. */
  text: string;
  card?: Card;
  error?: Problem;
  userId: string;
  agent: string;
  tool: string;
  toolVersion: number;
  category: Category;
  channel: Channel;
  args: Json;
  recordId?: string;
  conversationId?: string;
  /** Who approved or denied it: a user's id or, where no person was needed, `rule` or `read`. */
  decidedBy?: string;
  /** The call that took its place when a person narrowed its card. */
  replacedBy?: string;
  /** Rows handled so far, once sending has begun. */
  progress?: { done: number; total: number };
  orgRequests: OrgRequest[];
  /** Time spent in the gate and the org, without the wait for a person. */
  ms: number;
  createdAt: string;
  updatedAt: string;
}
