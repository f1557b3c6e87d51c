import {
  type CallToolResult,
  Client,
  type FetchLike,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import manifest from '../../../package.json' with { type: 'json' };
import { SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { exceedsNesting, type JsonObject } from '../../core/json.ts';
import { Underway } from '../../core/underway.ts';
import type { RemoteTool } from '../../tools/mcp/pin.ts';
import { Line, MAX_REPLY_BYTES } from './line.ts';
import { REFRESH_MS, ServerGrant } from './oauth.ts';
import type { HttpTarget, Registry, Target } from './registry.ts';

const MAX_TOOLS = 1000;
const MAX_SCHEMA_NESTING = 30;
const GOODBYE_MS = SECOND;
/** Anything shorter would be found in ordinary text. */
const SHORTEST_SECRET = 8;
/** Other headers and variables, such as a region or a folder, may rightly appear in a result. */
const SECRET_NAME = /auth|key|token|secret|pass|credential|cookie/i;

/**
 * One connection to another server, for one call or one listing. No two users share a session, and nothing stays open
 * between calls.
 */
export class Visit {
  readonly #registry: Registry;
  readonly #target: Target;
  readonly #refreshes = new Underway();
  readonly #line: Line;
  readonly #secrets: string[];
  readonly #client = new Client(
    { name: 'reins', version: manifest.version },
    {
      versionNegotiation: { mode: 'auto' },
      // Answering a server's request for input would send the call again.
      inputRequired: { autoFulfill: false },
      // The SDK would repeat the server's text in our log, and some of it on standard output.
      logger: {},
    },
  );
  #transport: Transport | undefined;
  #calling = false;

  constructor(registry: Registry, target: Target) {
    this.#registry = registry;
    this.#target = target;
    this.#line = new Line('url' in target ? target.privateOrigins : []);
    const given = Object.entries('url' in target ? (target.headers ?? {}) : target.env);
    this.#secrets = given.filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value);
  }

  /** Rejects as soon as `signal` or the limit on size ends the wait, whatever the SDK is doing. */
  within<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const signals = [signal, this.#line.overflow.signal];
      const end = (): void => reject(signals.find(({ aborted }) => aborted)?.reason);
      for (const each of signals) each.aborted ? end() : each.addEventListener('abort', end);
      work.then(resolve, reject).finally(() => signal.removeEventListener('abort', end));
    });
  }

  grant(target: HttpTarget): ServerGrant {
    return new ServerGrant(this.#registry, target, this.#line.fetch);
  }

  /** Connects, and gives the tools that can be pinned. */
  async open(): Promise<RemoteTool[]> {
    const target = this.#target;
    this.#transport =
      'url' in target
        ? new StreamableHTTPClientTransport(new URL(target.url), { fetch: this.#authorized(target) })
        : new StdioClientTransport({ ...target, stderr: 'ignore', maxBufferSize: MAX_REPLY_BYTES });
    await this.#client.connect(this.#transport);
    const { tools } = await this.#client.listTools();
    if (tools.length > MAX_TOOLS) {
      throw new ReinsError('tool', 'reply_too_large', `The server lists more than ${MAX_TOOLS} tools.`);
    }
    // Of two tools with one name, nobody can tell which would run.
    const isAlone = ({ name }: Tool): boolean => tools.filter((other) => other.name === name).length === 1;
    return tools
      .filter((tool) => isAlone(tool) && !exceedsNesting(tool.inputSchema, MAX_SCHEMA_NESTING))
      .map(({ name, description = '', inputSchema }) =>
        JSON.parse(this.redact(JSON.stringify({ name, description, inputSchema }))),
      );
  }

  call(tool: RemoteTool, args: JsonObject, timeout: number): Promise<CallToolResult> {
    this.#calling = true;
    // Given the definition, the SDK never lists again and resends.
    return this.#client.callTool({ name: tool.name, arguments: args }, { toolDefinition: tool as Tool, timeout });
  }

  /** A server may repeat its own credentials, which nobody here is to see. */
  redact(text: string): string {
    const words = this.#secrets.flatMap((value) => value.split(' ')).filter((word) => word.length >= SHORTEST_SECRET);
    return words.reduce((rest, word) => rest.replaceAll(word, '[secret]'), text);
  }

  async close(): Promise<void> {
    // A refresh token may work only once, so its successor must not be cut off on the way.
    await this.within(AbortSignal.timeout(REFRESH_MS), this.#refreshes.ended()).catch(() => {});
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      await this.within(AbortSignal.timeout(GOODBYE_MS), transport.terminateSession()).catch(() => {});
    }
    await Promise.allSettled([this.#client.close(), transport?.close(), this.#line.close()]);
  }

  /** An expired token is refreshed while connecting. Once the call itself is on its way, nothing is sent again. */
  #authorized(target: HttpTarget): FetchLike {
    const grant = this.grant(target);
    let token = grant.accessToken();
    const send = async (url: string | URL, init: RequestInit | undefined): Promise<Response> => {
      const headers = new Headers(init?.headers);
      for (const [name, value] of Object.entries(target.headers ?? {})) headers.set(name, value);
      const bearer = await token;
      if (bearer) headers.set('authorization', `Bearer ${bearer}`);
      if (bearer && !this.#secrets.includes(bearer)) this.#secrets.push(bearer);
      return this.#line.fetch(url, { ...init, headers });
    };
    return async (url, init) => {
      let reply = await send(url, init);
      const refused = await token;
      if (reply.status === 401 && refused && !this.#calling) {
        token = this.#refreshes.track(grant.refresh(refused));
        if (await token) reply = await send(url, init);
      }
      if (reply.status >= 300 && reply.status < 400) {
        throw new ReinsError(
          'tool',
          'server_moved',
          'The server redirects.',
          'An admin should register its new address.',
        );
      }
      if (init?.method !== 'POST' || (reply.status !== 401 && reply.status !== 403)) return reply;
      await grant.noteRefusal(reply);
      const next = `An admin should run "reins servers sign-in ${target.name}", or register it again with the right header.`;
      throw new ReinsError('tool', 'server_refused', 'The server did not accept our credentials.', next);
    };
  }
}
