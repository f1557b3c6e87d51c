import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { afterAll, beforeAll, beforeEach } from 'vitest';

export const ECHO = {
  name: 'echo',
  description: 'Repeat a text.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

/** What an operator does to let Reins reach these addresses, and run these programs. */
export function allowOrigins(home, privateOrigins, mcpServers = {}) {
  writeFileSync(join(home, 'mcp-servers.json'), JSON.stringify({ privateOrigins, mcpServers }));
}

/**
 * Somebody else's MCP server, on loopback. A test may replace its `tools`, its `answer` to a call, or `intercept`, which
 * sees each HTTP request first and takes it over by returning something. `calls` and `requests` record what arrived.
 *
 * @public Also for checks/, which is a package of its own.
 */
export async function startOtherServer(other = {}) {
  const reset = () =>
    void Object.assign(other, {
      tools: [ECHO],
      calls: [],
      requests: [],
      answer: ({ text }) => ({ content: [{ type: 'text', text }] }),
      intercept: undefined,
    });
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'other', version: '1.0.0' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: other.tools }));
    server.setRequestHandler('tools/call', ({ params }) => {
      other.calls.push(params.arguments);
      return other.answer(params.arguments, params.name);
    });
    return server;
  });
  const listener = getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false });
  const http = createServer((request, response) => {
    other.requests.push(request.headers);
    if (!other.intercept?.(request, response)) listener(request, response);
  });
  reset();
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(other, {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    reset,
    cut: () => http.closeAllConnections(),
    async close() {
      http.close().closeAllConnections();
      await handler.close();
    },
  });
}

/** One for a file's tests, as new before each. */
export function useOtherServer() {
  const other = {};
  beforeAll(async () => void (await startOtherServer(other)));
  beforeEach(() => other.reset());
  afterAll(() => other.close());
  return other;
}
