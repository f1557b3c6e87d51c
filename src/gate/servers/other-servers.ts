import { setMaxListeners } from 'node:events';
import { MINUTE, SECOND } from '../../core/clock.ts';
import { ReinsError, toProblem } from '../../core/errors.ts';
import type { McpStep, RemoteRef, StepOutcome } from '../../core/plan.ts';
import { Underway } from '../../core/underway.ts';
import { digestOfTool, type RemoteTool } from '../../tools/mcp/pin.ts';
import { noSuchServer, operatorsOwn, type Registry, type Target } from './registry.ts';
import type { Visit } from './visit.ts';

const OPENING_MS = 15 * SECOND;
/** How often an offer makes Reins ask a server, in the background, whether its tools have changed. */
const RELIST_MS = MINUTE;
/** Each visit to a program is a process. */
const VISITS_AT_ONCE = { http: 64, program: 8 };

/** What this process knows of one server. */
interface Traffic {
  visits: number;
  listedAt: number;
}

/** The gate's side of other MCP servers. Their SDK is loaded with the first visit. */
export class OtherServers {
  readonly registry: Registry;
  readonly #traffic = new Map<string, Traffic>();
  readonly #closing = new AbortController();
  readonly #underway = new Underway();

  constructor(registry: Registry) {
    this.registry = registry;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Judges by what the server said last, and never waits for it. `send` asks it again. */
  async assertUnchanged(remote: RemoteRef): Promise<void> {
    const { server, digest } = remote;
    const [servers, seen] = await Promise.all([this.registry.list(), this.registry.lastSeen(server)]);
    if (!servers.some(({ name }) => name === server)) throw noSuchServer(server);
    const traffic = this.#trafficOf(server);
    const now = this.registry.store.clock();
    if (now - traffic.listedAt >= RELIST_MS) {
      traffic.listedAt = now;
      this.tools(server).catch(() => {});
    }
    if (seen && !seen.includes(digest)) throw changed(remote);
  }

  /** Asks the server now. */
  tools(server: string): Promise<RemoteTool[]> {
    return this.#visit(server, (visit) => this.#open(server, visit));
  }

  /** Sends the call once, and only if the server has just described the tool as it was pinned. */
  send(step: McpStep): Promise<StepOutcome> {
    return this.#visit(step.server, async (visit) => {
      const tool = (await this.#open(step.server, visit)).find((each) => digestOfTool(each) === step.digest);
      if (!tool) throw changed(step);
      const { outcomeOfError, outcomeOfResult } = await import('./outcomes.ts');
      const redact = (text: string): string => visit.redact(text);
      const ms = step.timeoutSeconds * SECOND;
      return visit
        .within(AbortSignal.timeout(ms), visit.call(tool, step.arguments, ms + SECOND))
        .then((result) => outcomeOfResult(result, redact))
        .catch((error) => outcomeOfError(step.server, error, redact));
    }).catch((error) => ({ state: 'not-sent', problem: toProblem(error) }));
  }

  /** Gives the address at which an admin lets Reins in. The server then sends their browser to `redirectUrl`. */
  beginSignIn(adminId: string, server: string, redirectUrl: string): Promise<string> {
    return this.#visit(server, async (visit, target) => {
      if (!('url' in target)) throw operatorsOwn(server);
      // Being turned away is how a client learns where to sign in.
      await this.#open(server, visit).catch(() => {});
      return visit.within(AbortSignal.timeout(OPENING_MS), visit.grant(target).begin(adminId, redirectUrl));
    });
  }

  /** `answer` is the query with which the browser came back. Gives the server's name. */
  async finishSignIn(answer: URLSearchParams): Promise<string> {
    const [server = ''] = (answer.get('state') ?? '').split('.');
    await this.#visit(server, async (visit, target) => {
      if (!('url' in target)) throw operatorsOwn(server);
      await visit.within(AbortSignal.timeout(OPENING_MS), visit.grant(target).finish(answer));
    });
    return server;
  }

  /** Gives up on listings. Close the gate first, which lets calls finish. */
  async close(): Promise<void> {
    this.#closing.abort(new ReinsError('reins', 'shutting_down', 'Reins is shutting down.'));
    await this.#underway.ended();
  }

  async #open(server: string, visit: Visit): Promise<RemoteTool[]> {
    this.#closing.signal.throwIfAborted();
    const opened = visit.within(AbortSignal.timeout(OPENING_MS), visit.open());
    const tools = await visit.within(this.#closing.signal, opened);
    await this.registry.saw(server, tools);
    return tools;
  }

  /** Whatever goes wrong comes out as a `ReinsError`. Nobody waits for the goodbye. */
  #visit<T>(server: string, work: (visit: Visit, target: Target) => Promise<T>): Promise<T> {
    const run = async (): Promise<T> => {
      const target = await this.registry.target(server);
      const [{ Visit }, { problemOf }] = await Promise.all([import('./visit.ts'), import('./outcomes.ts')]);
      const traffic = this.#trafficOf(server);
      if (traffic.visits >= VISITS_AT_ONCE['url' in target ? 'http' : 'program']) throw busy(server);
      const visit = new Visit(this.registry, target);
      traffic.visits++;
      try {
        return await work(visit, target);
      } catch (error) {
        throw ReinsError.from(problemOf(server, error, (text) => visit.redact(text)));
      } finally {
        this.#underway.track(visit.close().finally(() => traffic.visits--));
      }
    };
    return this.#underway.track(run());
  }

  #trafficOf(server: string): Traffic {
    const traffic = this.#traffic.get(server) ?? { visits: 0, listedAt: 0 };
    this.#traffic.set(server, traffic);
    return traffic;
  }
}

function changed({ server, tool }: RemoteRef): ReinsError {
  const message = `The server ${server} has changed or dropped its tool ${tool} since it was pinned.`;
  const next = `An admin sees the difference with "reins servers tools ${server}", and may accept it.`;
  return new ReinsError('tool', 'remote_tool_changed', message, next);
}

function busy(server: string): ReinsError {
  return new ReinsError('tool', 'server_busy', `Too many calls are waiting for ${server}.`, 'Try again shortly.');
}
