import type { Readable, Writable } from 'node:stream';
import type { JSONRPCMessage, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { createMcpServer, type McpOptions } from './server.ts';

export interface StdioServer {
  /** Resolves when the client has gone. */
  ended: Promise<void>;
  announceToolsChanged(): Promise<void>;
  close(): Promise<void>;
}

/** Calls that commit together are answered together, so their answers leave in one write. */
class BatchingTransport extends StdioServerTransport {
  readonly ended: Promise<void>;
  readonly #output: Writable;
  #end = (): void => {};

  constructor(input: Readable, output: Writable) {
    super(input, output);
    // Each answer that waits for a slow reader listens to the stream.
    this.#output = output.setMaxListeners(0);
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  override send(message: JSONRPCMessage): Promise<void> {
    this.#output.cork();
    process.nextTick(() => this.#output.uncork());
    return super.send(message);
  }

  override async close(): Promise<void> {
    await super.close();
    this.#end();
  }
}

/** Serves one client, of the current revision or an older one. */
export function serveOverStdio(
  options: McpOptions,
  streams: { stdin: Readable; stdout: Writable },
  onerror: (error: Error) => void,
): StdioServer {
  const transport = new BatchingTransport(streams.stdin, streams.stdout);
  let server: Server | undefined;
  const factory = (): Server => {
    server = createMcpServer(options);
    return server;
  };
  const handle = serveStdio(factory, { transport, onerror });
  return {
    ended: transport.ended,
    announceToolsChanged: async () => server?.sendToolListChanged(),
    close: () => handle.close(),
  };
}
