import type { Call, CallStatus } from '../../core/call.ts';
import type { Json } from '../../core/json.ts';

export interface LibraryOptions {
  /** Where settings such as `REINS_HOME` are read from. The default is `process.env`. */
  env?: Record<string, string | undefined>;
  profile?: string;
}

export interface Library {
  /** Acts as the user of a Salesforce access token: by default `REINS_ORG_TOKEN`, or else that of `reins login`. */
  signIn(token?: string): Promise<User>;
  /** Acts as someone who has signed in to this installation. Your program vouches that it is them. */
  as(userId: string): Promise<User>;
  /** Lets sends under way finish. */
  close(): Promise<void>;
}

/** `approve` and `deny` are a person's decision. Never give them to a model. */
export interface User {
  id: string;
  username: string;
  name: string;
  /** What the agent offers this user now, on the channel `api`. */
  agent(name: string, options?: { recordId?: string }): Promise<AgentTools>;
  /** Stores a file as this user's, and returns the handle that a tool's `file` argument takes. */
  attach(name: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string>;
  getCall(id: string): Promise<Call>;
  /** Newest first. */
  listCalls(filter?: { statuses?: CallStatus[]; agent?: string; before?: string; limit?: number }): Promise<Call[]>;
  /** Sends the plan and waits for its outcome. `digest` is that of the card which the person saw. */
  approve(id: string, digest?: string): Promise<Call>;
  deny(id: string, reason?: string): Promise<Call>;
}

type ObjectSchema = { type: 'object'; [keyword: string]: Json };

export interface AgentTools {
  tools: { name: string; description: string; inputSchema: ObjectSchema }[];
  /** The agent's prompt with its merge fields filled in. */
  prompt(): Promise<string>;
  /** A refusal or a held action comes back as a call too. The same `key` returns the first call. */
  call(tool: string, args?: unknown, options?: { key?: string }): Promise<Call>;
  /** The `tools` of `generateText` and `streamText`. Pass the SDK's own `jsonSchema` function. */
  forAiSdk<Schema>(
    jsonSchema: (schema: object) => Schema,
  ): Record<string, { description: string; inputSchema: Schema; execute(args: unknown): Promise<string> }>;
  /** For the Messages API: `answer` turns a `tool_use` block into its result. */
  forAnthropic(): {
    tools: { name: string; description: string; input_schema: ObjectSchema }[];
    answer(use: {
      id: string;
      name: string;
      input: unknown;
    }): Promise<{ type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }>;
  };
  /** For the Responses API: `answer` turns a `function_call` item into its output. */
  forOpenAi(): {
    tools: { type: 'function'; name: string; description: string; parameters: ObjectSchema; strict: false }[];
    answer(call: {
      call_id: string;
      name: string;
      arguments: string;
    }): Promise<{ type: 'function_call_output'; call_id: string; output: string }>;
  };
}
