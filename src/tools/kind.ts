import type { ZodType } from 'zod';
import type { Category } from '../core/call.ts';
import type { Json, JsonObject, Value } from '../core/json.ts';
import type { Effect, Operation, Plan, RemoteRef } from '../core/plan.ts';
import type { OrgReader, OrgUser } from '../salesforce/org.ts';
import type { Attachment } from '../store/attachments.ts';

/** A JSON Schema for an object. Only standard keywords, and `additionalProperties: false` where the keys are known. */
export type InputSchema = JsonObject & { type: 'object'; properties: Record<string, JsonObject> };

export interface PrepareContext {
  org: OrgReader;
  user: OrgUser;
}

export interface RunContext extends PrepareContext {
  callId: string;
  now: number;
  /** The context record, which the user is known to be able to read. */
  record?: { id: string; object: string };
  /** Whether the agent may write only to the context record's address. */
  recipients: 'any' | 'context';
  /** The `continuation` of this user's earlier call of this tool. A result's cursor is its `callId`. */
  resume(cursor: string): Promise<Json>;
  /** One of this user's files. */
  attachment(handle: string): Promise<Attachment>;
  /** What a field that read as `MASKED` holds, by record id. It may go on a card, never into a result or an error. */
  unmask?(object: string, field: string, ids: string[]): Promise<Map<string, Value>>;
}

/** What a tool reads in place of a masked field's value, even an empty one. */
export const MASKED = '(masked)';

export interface ReadResult {
  /** What the model reads. */
  text: string;
  /** How many records it shows, children included. */
  rows: number;
  /** What the next page needs, when the result was cut. */
  continuation?: Json;
}

/** The most that a tool can touch, for policies and for an agent's worst case. */
export interface Reach {
  /** `*` is any object that the model names. No `fields` means all of them. */
  objects: { object: string; operations: ('read' | Operation)[]; fields?: string[] }[];
  effects: Effect[];
  /** Reaches data that Reins cannot narrow: a report, Apex, a Flow, a prompt template, another server. */
  opaque?: boolean;
  /** Whether its code ignores the user's permissions. */
  systemMode?: 'yes' | 'no' | 'unknown';
}

/** A tool made ready for one user. It is cached, and serves many calls at once. */
export interface PreparedTool {
  inputSchema: InputSchema;
  reach: Reach;
  /** Set when it runs another server's tool. The gate withholds it while that server describes it otherwise. */
  remote?: RemoteRef;
  /** Set when it works only with a context record: of any object, or of these. */
  needsRecord?: true | string[];
  /** `args` already match `inputSchema`. Whatever is not a plain read comes back as a plan, for the gate to send. */
  run(args: JsonObject, context: RunContext): Promise<ReadResult | Plan>;
  /** Plausible arguments, from which an action's sample card is drawn. */
  sampleArgs?(context: RunContext): Promise<JsonObject>;
  /** For the sample card of a tool that takes a `file`. */
  sampleFile?(context: RunContext): Promise<SampleFile>;
}

export interface SampleFile {
  name: string;
  bytes: Uint8Array;
}

export interface Kind<Config = unknown> {
  name: string;
  /** `lock` is the reason why an admin cannot choose the other category. */
  category: { default: Category; lock?: string };
  /** The kind's own keys in a tool's definition, as a strict object. */
  config: ZodType<Config>;
  /**
   * Checks the tool against the org as this user sees it, and throws a `ReinsError` when they cannot use it. Heavy
   * libraries are imported in here, so that listing the kinds stays cheap.
   */
  prepare(config: Config, context: PrepareContext): Promise<PreparedTool>;
}

export interface BuiltIn {
  name: string;
  description: string;
  category: Category;
  prepare(context: PrepareContext): Promise<PreparedTool>;
}
