import type { CallStatus, Category, Channel } from '../core/call.ts';
import type { StepState } from '../core/plan.ts';

// Times are milliseconds since the epoch, flags are 0 or 1, and JSON is text: the same on SQLite and PostgreSQL.

/** The single row that every commit locks. `epoch` rises whenever definitions or stops change. */
interface HeadRow {
  id: number;
  seq: number;
  hash: string;
  epoch: number;
}

export interface AuditRow {
  seq: number;
  at: number;
  type: string;
  user_id: string | null;
  agent: string | null;
  tool: string | null;
  call_id: string | null;
  payload_hash: string;
  hash: string;
}

export interface CallRow {
  id: string;
  user_id: string;
  agent: string;
  tool: string;
  tool_version: number;
  category: Category;
  channel: Channel;
  status: CallStatus;
  conversation_id: string | null;
  intent_key: string | null;
  /** The intent key while the call is open. Its unique index is what holds a duplicate back. */
  open_intent: string | null;
  lane: string | null;
  expires_at: number | null;
  lease_owner: string | null;
  lease_until: number | null;
  created_at: number;
  updated_at: number;
  /** What the model reads. */
  text: string;
  content: string;
}

export interface StepRow {
  call_id: string;
  position: number;
  state: StepState;
  /** How many rows or action inputs it sends, and what became of them. */
  size: number;
  succeeded: number;
  skipped: number;
  body: string;
  outcome: string | null;
  /** What a transport needs to pick up a send that was interrupted, such as a Bulk job's id. */
  checkpoint: string | null;
}

interface ApprovalRow {
  call_id: string;
  digest: string;
  approver_id: string;
  approved_at: number;
  expires_at: number;
  used_at: number | null;
}

export interface StopRow {
  scope: 'all' | 'agent' | 'tool' | 'user';
  target: string;
  stopped_by: string;
  reason: string | null;
  stopped_at: number;
}

export interface ConversationRow {
  id: string;
  user_id: string;
  agent: string;
  record_id: string | null;
  title: string;
  status: 'running' | 'paused' | 'idle' | 'failed';
  /** How many entries it has. */
  length: number;
  lease_owner: string | null;
  lease_until: number | null;
  created_at: number;
  updated_at: number;
  state: string;
}

export interface ConversationEntryRow {
  conversation_id: string;
  position: number;
  type: string;
  at: number;
  /** These three repeat what a model's reply holds in `body`, so that a query can sum them. `cost` is in dollars. */
  input_tokens: number | null;
  output_tokens: number | null;
  cost: number | null;
  body: string;
}

/** One version of a tool or an agent. Rows are only ever added: retiring adds one too. */
export interface DefinitionRow {
  type: 'tool' | 'agent';
  name: string;
  version: number;
  retired: number;
  saved_by: string;
  saved_at: number;
  body: string;
}

/** `hash` is the SHA-256 of the secret, which is stored nowhere. `scopes` are separated by spaces. */
export interface ApiKeyRow {
  id: string;
  hash: string;
  user_id: string;
  name: string;
  scopes: string;
  agent: string | null;
  created_at: number;
  expires_at: number;
  revoked_at: number | null;
}

/** A `ticket` is good for one thing: to be exchanged, once, for a `session`. */
export interface BrowserSessionRow {
  hash: string;
  kind: 'session' | 'ticket';
  user_id: string;
  expires_at: number;
}

/** `sealed` is base64 of a nonce, the encrypted value and its tag. */
export interface SecretRow {
  name: string;
  key_id: string;
  sealed: string;
  updated_at: number;
}

/** The authorization server's state. `hash` is of an id that may be a token; `key_id` is the key that a consent made. */
interface OAuthRecordRow {
  hash: string;
  kind: string;
  key_id: string | null;
  payload: string;
  consumed_at: number | null;
  expires_at: number;
}

/** One version of a tool on its way to the org. `job_id` is Salesforce's, and is set once it has taken the deploy. */
export interface DeployRow {
  tool: string;
  version: number;
  state: 'waiting' | 'deploying' | 'in-org' | 'replaced' | 'failed' | 'not-permitted';
  user_id: string;
  job_id: string | null;
  problem: string | null;
  updated_at: number;
}

/** Sums for one day, counted from 1970 in UTC. A row has a tool's calls or, where `tool` is empty, model requests. */
export interface UsageRow {
  day: number;
  agent: string;
  tool: string;
  /** `Object.Field`, for look-ups of a picklist in chat. */
  picklist: string;
  calls: number;
  failed: number;
  refused: number;
  denied: number;
  org_requests: number;
  result_chars: number;
  requests: number;
  /** The requests that `cost` leaves out. */
  unpriced: number;
  input_tokens: number;
  output_tokens: number;
  cost: number;
}

export interface Tables {
  head: HeadRow;
  settings: { name: string; value: string };
  /** `identity` is the org's last description of the user. */
  users: { id: string; username: string; name: string; identity: string };
  audit: AuditRow;
  audit_payloads: { seq: number; payload: string };
  audit_checkpoints: { seq: number; body: string };
  audit_blocks: Record<'type' | 'user_id' | 'agent' | 'tool', string> &
    Record<'block' | 'first_at' | 'last_at', number>;
  daily_usage: UsageRow;
  calls: CallRow;
  steps: Omit<StepRow, 'body'>;
  /** Apart from the steps, because SQLite writes a whole row again whenever its state changes. */
  step_bodies: Pick<StepRow, 'call_id' | 'position' | 'body'>;
  call_keys: { user_id: string; key: string; request_digest: string; call_id: string };
  call_records: { record_id: string; call_id: string };
  approvals: ApprovalRow;
  stops: StopRow;
  /** What budgets have been spent, and when untrusted text was last read. */
  counters: { scope: string; name: string; value: number };
  /** Deliveries still owed, by the audit entry that they tell of. */
  notices: { seq: number; sink: string; attempts: number; due_at: number };
  conversations: ConversationRow;
  conversation_entries: ConversationEntryRow;
  definitions: DefinitionRow;
  api_keys: ApiKeyRow;
  deploys: DeployRow;
  secrets: SecretRow;
  grants: { user_id: string; created_at: number; lease_owner: string | null; lease_until: number | null };
  browser_sessions: BrowserSessionRow;
  oauth_records: OAuthRecordRow;
  mcp_servers: { name: string; origin: string };
  /** `digests` has a digest of each tool as its server last listed it. */
  mcp_listings: { server: string; digests: string };
  attachments: { id: string; user_id: string; name: string; size: number; digest: string; created_at: number };
  attachment_chunks: { attachment_id: string; position: number; bytes: Uint8Array };
}
