import type { CallStatus } from '../core/call.ts';
import type { Problem } from '../core/errors.ts';
import type { JsonObject } from '../core/json.ts';
import type { Offer } from '../gate/requests.ts';
import type { ModelName } from './model-settings.ts';
import type { Usage } from './prices.ts';
import type { ModelTool } from './wire-tools.ts';

// A conversation is an append-only log of these entries. What the model is sent, what a person reads and what the
// debugger shows are all derived from it, so nothing is stored twice.

/** What requests share until the agent, the model or a merged value changes. */
export interface Setup {
  type: 'setup';
  model: ModelName;
  agentVersion: number;
  system: string;
  tools: ModelTool[];
  findable: string[];
  withheld: Offer['withheld'];
}

export interface FileNote {
  handle: string;
  name: string;
  summary: string;
}

interface Message {
  type: 'message';
  text: string;
  files: FileNote[];
}

export interface ToolUse {
  type: 'tool';
  /** Unique in the conversation. Results are matched by it. */
  id: string;
  tool: string;
  /** As the model wrote it, which need not be JSON. */
  input: string;
}

/** `metadata` is the provider's own, such as the signature of its reasoning, and goes back to it unchanged. */
export type ReplyPart = ({ type: 'text' | 'reasoning'; text: string } | ToolUse) & {
  metadata?: Record<string, JsonObject> | undefined;
};

/** Which part of the log a request carried. */
export interface Window {
  /** The position of its first entry. */
  from: number;
  /** How many of the user's messages lie before that. */
  dropped: number;
  /** The most characters of any one tool result, when even one turn is too long. */
  clip?: number | undefined;
}

/** With the entries before it, all that it takes to build a request again. */
export interface RequestRecord {
  /** The position of its `Setup`. */
  setup: number;
  window: Window;
  /** The last request of a turn that used up `maxToolIterations`. It allows no tool. */
  closing: boolean;
  /** SHA-256 of the body that was sent. */
  digest: string;
  ms: number;
}

export interface Reply {
  type: 'reply';
  model: ModelName;
  request: RequestRecord;
  parts: ReplyPart[];
  finish: 'stop' | 'length' | 'content-filter' | 'tool-calls' | 'other';
  firstTokenMs: number;
  /** Absent when the server reported none. */
  usage?: Usage | undefined;
  /** In dollars, when the model has a price. */
  cost?: number | undefined;
}

/** A request that got no whole reply. The model never sees it. */
interface FailedRequest {
  type: 'failed-request';
  request: RequestRecord;
  problem: Problem;
  /** What had been streamed by then. */
  text: string;
}

export interface ToolResult {
  /** The id of the `ToolUse` that this answers or, for a call that the user made from a card, of that call. */
  id: string;
  tool: string;
  callId: string;
  status: CallStatus;
  text: string;
}

/** `results` answers every tool use of the reply before it. `outcomes` is what later became of calls left open. */
interface Results {
  type: 'results' | 'outcomes';
  results: ToolResult[];
}

/** For the person alone. */
export interface Notice {
  type: 'notice';
  code: 'context_trimmed' | 'iteration_limit' | 'reply_cut_off' | 'empty_reply';
  text: string;
}

interface Failure {
  type: 'failure';
  problem: Problem;
}

export type EntryBody = Setup | Message | Reply | FailedRequest | Results | Notice | Failure;
export type Place = { position: number; at: number };
export type Entry = EntryBody & Place;

/** The calls to make. A reply that was cut off may hold half of one, and a closing reply may make none. */
export function toolUses(reply: Reply): ToolUse[] {
  return reply.request.closing || isCutOff(reply) ? [] : reply.parts.filter((part) => part.type === 'tool');
}

export function isCutOff({ finish }: Reply): boolean {
  return finish === 'length' || finish === 'content-filter';
}

export function resultsIn(entries: Entry[]): ToolResult[] {
  return entries.flatMap((entry) => ('results' in entry ? entry.results : []));
}

export function textOf(parts: ReplyPart[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** The arguments that a model wrote or, when they are not a JSON object, its text as it is. */
export function argumentsOf({ input }: ToolUse): JsonObject | string {
  if (input.trim() === '') return {};
  try {
    const value = JSON.parse(input);
    return value !== null && typeof value === 'object' && !Array.isArray(value) ? value : input;
  } catch {
    return input;
  }
}
