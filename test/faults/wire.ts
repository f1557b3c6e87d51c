import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Dispatcher, Pool } from 'undici';
import type { Bench } from '../../bench/frame/scenario.ts';
import { type History, MARKS } from './history.ts';

export interface WireFault {
  on: 'write' | 'read';
  /** A `stall` goes on after `ms`. A `late` request is dropped, and reaches the org after `ms` all the same. */
  kind: 'stall' | 'drop' | '503' | '429' | 'late';
  /** Whether the org has run the request by then. */
  afterCommit: boolean;
  ms: number;
}

/** The network between the nodes and the org. It knows which write each fault hit, which the org could not say. */
export class Wire {
  url = '';
  readonly #org: Pool;
  readonly #history: History;
  readonly #armed: WireFault[] = [];
  readonly #underWay = new Set<Promise<void>>();

  private constructor(orgUrl: string, history: History) {
    this.#org = new Pool(orgUrl);
    this.#history = history;
  }

  static async start(bench: Bench, orgUrl: string, history: History): Promise<Wire> {
    const wire = new Wire(orgUrl, history);
    // Closing an idle connection just as a node reuses it would be a fault that nobody counted.
    const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
      const work = wire.#carry(request, response).catch(() => void response.destroy());
      wire.#underWay.add(work);
      void work.then(() => wire.#underWay.delete(work));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    bench.defer(() => [server.close().closeAllConnections(), wire.#org.destroy()]);
    wire.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return wire;
  }

  arm(fault: WireFault): void {
    this.#armed.push(fault);
  }

  isArmed(fault: WireFault): boolean {
    return this.#armed.includes(fault);
  }

  /** Disarms what is left, and waits for the requests that are still held. */
  async calm(): Promise<void> {
    this.#armed.length = 0;
    await Promise.all(this.#underWay);
  }

  async #carry(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request);
    const writes = request.method === 'GET' ? [] : [...body.toString().matchAll(MARKS)].map(([, name = '']) => name);
    const isWrite = writes.length > 0 || (request.method !== 'GET' && Boolean(request.url?.includes('/jobs/')));
    const at = this.#armed.findIndex(({ on }) => (on === 'write') === isWrite);
    const [fault] = at < 0 ? [] : this.#armed.splice(at, 1);
    const ask = (): Promise<() => void> => this.#ask(request, body, response);
    if (!fault) return (await ask())();
    const { kind, on, afterCommit } = fault;
    this.#history.faults.add(`org ${on} ${kind}${afterCommit ? ' after commit' : ''}`);
    for (const name of writes) this.#history.hit.add(name);
    const harm = (): Promise<void> => inflict(fault, ask, response);
    // A slow reply is no excuse, and a read or a request about a Bulk job does not say whose it is.
    await (writes.length > 0 || kind === 'stall' ? harm() : this.#history.during(harm));
  }

  /** Runs the request in the org, and gives a function that passes the reply on. */
  async #ask(request: IncomingMessage, body: Buffer, response: ServerResponse): Promise<() => void> {
    const { method, url: path = '', headers } = request;
    const reply = await this.#org.request({ method: method as Dispatcher.HttpMethod, path, headers, body });
    const bytes = await buffer(reply.body);
    const { connection, 'keep-alive': keepAlive, ...passed } = reply.headers;
    return () => void response.writeHead(reply.statusCode, passed).end(bytes);
  }
}

async function inflict(fault: WireFault, ask: () => Promise<() => void>, response: ServerResponse): Promise<void> {
  const { kind, afterCommit, ms } = fault;
  const reply = afterCommit ? await ask() : undefined;
  if (kind === '503' || kind === '429') return void response.writeHead(Number(kind)).end();
  if (kind !== 'stall') response.destroy();
  if (kind === 'drop') return;
  await sleep(ms);
  const pass = reply ?? (await ask());
  if (kind === 'stall') pass();
}
