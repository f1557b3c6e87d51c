import {
  classifyInboundRequest,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { isObject } from '../core/json.ts';
import { callTool, type McpOptions, serverInfo } from './server.ts';

const CURRENT = '2026-07-28';

const object = z.custom<Record<string, unknown>>(isObject);
const plainCall = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.int(), z.string()]),
  method: z.literal('tools/call'),
  params: z.strictObject({ name: z.string(), arguments: object.optional(), _meta: object.optional() }),
});

/**
 * The SDK builds a server and a transport for each HTTP request, which costs more than the gate does. So a faultless
 * `tools/call` is answered here, with the message that the SDK would send. All else is left to the SDK.
 */
export function answerPlainCall(
  request: Request,
  message: unknown,
  options: McpOptions,
): Promise<Response> | undefined {
  const call = plainCall.safeParse(message).data;
  const era = call && eraOf(request.headers, call);
  if (!call || !era) return undefined;
  return callTool(options, call.params).then((plain) => {
    const _meta = { ...plain._meta, [SERVER_INFO_META_KEY]: serverInfo(options.agent) };
    const result = era === 'modern' ? { ...plain, resultType: 'complete', _meta } : plain;
    const body = JSON.stringify({ jsonrpc: '2.0', id: call.id, result });
    return new Response(body, { headers: { 'content-type': 'application/json' } });
  });
}

/** Nothing, unless the headers agree with the body. */
function eraOf(headers: Headers, body: z.infer<typeof plainCall>): 'modern' | 'legacy' | undefined {
  const version = headers.get('mcp-protocol-version') ?? '';
  const mcpMethodHeader = headers.get('mcp-method') ?? undefined;
  const { kind } = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: version,
    mcpMethodHeader,
    body,
  });
  if (!headers.get('accept')?.includes('application/json')) return undefined;
  if (kind === 'legacy' && SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return kind;
  const mirrored = mcpMethodHeader === body.method && headers.get('mcp-name') === body.params.name;
  return kind === 'modern' && version === CURRENT && mirrored ? kind : undefined;
}
