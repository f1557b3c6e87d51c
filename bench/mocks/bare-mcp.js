// The least that the official SDK needs to serve one tool over HTTP. It forwards a query, and returns the reply as it is.
import { serve } from '@hono/node-server';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { Pool } from 'undici';

const [queryUrl = '', token] = process.argv.slice(2);
const { origin, pathname } = new URL(queryUrl);
const org = new Pool(origin);
const inputSchema = { type: /** @type {const} */ ('object'), properties: { soql: { type: 'string' } } };

const handler = createMcpHandler(() => {
  const server = new Server({ name: 'bare', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: [{ name: 'query_records', description: 'Run a SOQL query.', inputSchema }],
  }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    const path = `${pathname}?${new URLSearchParams({ q: String(params.arguments?.soql) })}`;
    const { body } = await org.request({ method: 'GET', path, headers: { authorization: `Bearer ${token}` } });
    return { content: [{ type: 'text', text: await body.text() }] };
  });
  return server;
});

// Given the parsed body, the SDK skips its slower way of reading it.
/** @param {Request} request */
const answer = async (request) => handler.fetch(request, { parsedBody: await request.json() });
serve({ fetch: answer, hostname: '127.0.0.1', port: 0, serverOptions: { keepAliveTimeout: 600_000 } }, ({ port }) =>
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` })),
);
