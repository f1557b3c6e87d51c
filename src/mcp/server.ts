import {
  type CallToolResult,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import manifest from '../../package.json' with { type: 'json' };
import { type Call, isError } from '../core/call.ts';
import { describeProblem, ReinsError, toProblem } from '../core/errors.ts';
import type { Gate } from '../gate/gate.ts';
import type { CallRequest, OfferedTool, Session } from '../gate/requests.ts';

/** What a client may put in a request's `_meta`. The model sees neither. */
const RECORD = 'reins/record';
const KEY = 'reins/key';

type Meta = Record<string, unknown> | undefined;

export interface McpOptions {
  gate: Pick<Gate, 'offer' | 'call'>;
  /** The transport vouches for this user. */
  userId: string;
  agent: string;
  /** Fixes the context record. Without it, each request may name its own. */
  recordId?: string | undefined;
  instructions?: string | undefined;
  /** Whether the transport can tell the client that the list of tools changed. */
  announcesChanges?: boolean;
}

/** One agent's tools for one user, on any transport. It keeps no state and asks nothing until a request arrives. */
export function createMcpServer(options: McpOptions): Server {
  const { gate, agent, instructions, announcesChanges = true } = options;
  // The low-level server, because the gate supplies the tools and checks the arguments, per request.
  const server = new Server(serverInfo(agent), {
    capabilities: { tools: { listChanged: announcesChanges } },
    instructions,
  });
  server.setRequestHandler('tools/list', async ({ params }) => {
    try {
      const { tools } = await gate.offer(sessionOf(options, params?._meta));
      return { tools: tools.map(toMcpTool) };
    } catch (error) {
      const problem = toProblem(error);
      const code = problem.layer === 'input' ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
      throw new ProtocolError(code, describeProblem(problem), problem);
    }
  });
  server.setRequestHandler('tools/call', ({ params }) => callTool(options, params));
  return server;
}

export function serverInfo(agent: string): Implementation {
  return { name: 'reins', title: `Reins: ${agent}`, version: manifest.version };
}

/** It never throws: whatever goes wrong is a result that the model can read. */
export async function callTool(
  options: McpOptions,
  { name, arguments: args, _meta }: { name: string; arguments?: unknown; _meta?: Meta },
): Promise<CallToolResult> {
  try {
    const request: CallRequest = { ...sessionOf(options, _meta), tool: name, args, key: textIn(_meta, KEY) };
    return toResult(await options.gate.call(request));
  } catch (error) {
    return { content: [{ type: 'text', text: describeProblem(toProblem(error)) }], isError: true };
  }
}

function sessionOf({ userId, agent, recordId: fixed }: McpOptions, meta: Meta): Session {
  const named = textIn(meta, RECORD);
  // An id's last three characters are only a checksum.
  if (fixed && named && fixed.slice(0, 15) !== named.slice(0, 15)) {
    throw new ReinsError('input', 'record_fixed', `This server works on record ${fixed}.`, `Leave out "${RECORD}".`);
  }
  return { userId, agent, channel: 'mcp', recordId: fixed ?? named };
}

function textIn(meta: Meta, name: string): string | undefined {
  const value = meta?.[name];
  if (value === undefined || (typeof value === 'string' && value !== '')) return value;
  throw new ReinsError('input', 'invalid_meta', `"${name}" in _meta must be text.`, 'Send text, or leave it out.');
}

function toResult({ id, status, text }: Call): CallToolResult {
  return { content: [{ type: 'text', text }], isError: isError(status), _meta: { 'reins/call': { id, status } } };
}

function toMcpTool(tool: OfferedTool): Tool {
  const { name, description, inputSchema } = tool;
  return { name, description, inputSchema, annotations: annotationsOf(tool) };
}

/** Hints for the client's display. Approval never depends on them. */
function annotationsOf({ category, kind, reach }: OfferedTool): ToolAnnotations {
  const leavesOrg = reach.effects.some((effect) => effect === 'send' || effect === 'charge');
  if (category === 'read') return { readOnlyHint: true, openWorldHint: kind === 'mcp' };
  const overwrites = reach.objects.some(
    ({ operations }) => operations.includes('update') || operations.includes('delete'),
  );
  const opaque = reach.opaque ?? false;
  return {
    readOnlyHint: false,
    destructiveHint: overwrites || opaque || leavesOrg,
    idempotentHint: false,
    openWorldHint: leavesOrg || opaque,
  };
}
