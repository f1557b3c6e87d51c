import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import type { Http } from './http.ts';
import type { Program } from './program.ts';

export interface McpTool {
  name: string;
  description: string;
  inputSchema: object;
}

interface Reply {
  id: number;
  result?: { tools?: McpTool[]; content?: { text: string }[]; isError?: boolean };
}

/** The revision that Reins and both community servers speak. */
const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

/** The least that speaks MCP over stdio. The official client would cost more per call than the servers do. */
export class StdioClient {
  readonly program: Program;
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  #sent = 0;

  private constructor(program: Program) {
    this.program = program;
    createInterface(program.child.stdout).on('line', (line) => {
      // Some servers log to standard output.
      const reply: Reply | undefined = line.startsWith('{') ? JSON.parse(line) : undefined;
      if (!reply) return;
      this.#waiting.get(reply.id)?.resolve(reply);
      this.#waiting.delete(reply.id);
    });
    program.failure().catch((error) => {
      for (const { reject } of this.#waiting.values()) reject(error);
    });
  }

  static async open(program: Program): Promise<StdioClient> {
    const client = new StdioClient(program);
    await client.#request('initialize', HELLO);
    client.#write({ method: 'notifications/initialized' });
    return client;
  }

  async tools(): Promise<McpTool[]> {
    const reply = await this.#request('tools/list', {});
    return reply.result?.tools ?? assert.fail(JSON.stringify(reply));
  }

  /** What the model would read. An error throws. */
  async call(name: string, args: object): Promise<string> {
    return textOf(await this.#request('tools/call', { name, arguments: args }));
  }

  #request(method: string, params: object): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#sent, { resolve, reject });
      this.#write({ id: this.#sent, method, params });
    });
  }

  #write(message: object): void {
    this.program.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}

const STATELESS = '2026-07-28';
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': STATELESS,
  'io.modelcontextprotocol/clientInfo': HELLO.clientInfo,
  'io.modelcontextprotocol/clientCapabilities': {},
};

/** One call of the agent `bench` over Streamable HTTP, in the revision that needs no handshake. */
export async function callOverHttp(http: Http, name: string, args: object): Promise<string> {
  const method = 'tools/call';
  const message = { jsonrpc: '2.0', id: 1, method, params: { name, arguments: args, _meta: ENVELOPE } };
  const headers = {
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': STATELESS,
    'mcp-method': method,
    'mcp-name': name,
  };
  return textOf(JSON.parse(await http.text('/mcp/bench', message, headers)));
}

function textOf(reply: Reply): string {
  const text = reply.result?.isError ? undefined : reply.result?.content?.[0]?.text;
  return text ?? assert.fail(JSON.stringify(reply));
}
