import { createMcpHandler, type McpHttpHandler } from '@modelcontextprotocol/server';
import { SECOND } from '../core/clock.ts';
import { Underway } from '../core/underway.ts';
import type { Store } from '../store/store.ts';
import { answerPlainCall } from './plain-call.ts';
import { createMcpServer, type McpOptions } from './server.ts';

const WATCH_MS = SECOND / 4;

type Asker = Pick<McpOptions, 'userId' | 'agent'>;

/** Streamable HTTP for every agent. There are no sessions, so any node may answer any request. */
export class HttpEndpoint {
  readonly #gate: McpOptions['gate'];
  readonly #handler: McpHttpHandler;
  readonly #watch: NodeJS.Timeout;
  readonly #underway = new Underway();

  constructor({ gate, store }: { gate: McpOptions['gate']; store: Store }) {
    this.#gate = gate;
    this.#handler = createMcpHandler(({ authInfo, era }) =>
      // An older client hears of changes only within a session.
      createMcpServer({ ...(authInfo?.extra as Asker), gate, announcesChanges: era === 'modern' }),
    );
    let epoch = store.epoch().catch(() => undefined);
    this.#watch = setInterval(async () => {
      const before = epoch;
      epoch = store.epoch().catch(() => before);
      if ((await before) !== (await epoch)) this.#handler.notify.toolsChanged();
    }, WATCH_MS);
  }

  /** The caller vouches for `asker`, and has read the body as `message`. */
  answer(request: Request, message: unknown, asker: Asker): Promise<Response> {
    const direct = answerPlainCall(request, message, { ...asker, gate: this.#gate });
    if (direct) return this.#underway.track(direct);
    const authInfo = { token: '', clientId: '', scopes: [], extra: asker };
    return this.#underway.track(this.#handler.fetch(request, { parsedBody: message, authInfo }));
  }

  /** Lets calls finish, and then ends the streams on which clients listen for changes. */
  async close(): Promise<void> {
    clearInterval(this.#watch);
    await this.#underway.ended();
    await this.#handler.close();
  }
}
