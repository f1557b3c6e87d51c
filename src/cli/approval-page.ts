import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Reins } from '../app/reins.ts';
import type { Env } from '../app/settings.ts';
import type { Call } from '../core/call.ts';
import { toProblem } from '../core/errors.ts';
import { runningServer } from '../server/presence.ts';
import type { RunningServer } from '../server/server.ts';

interface Options {
  userId: string;
  home: string;
  env: Env;
  /** Opens an address in the browser on the user's own desktop. */
  open(url: string): Promise<unknown>;
}

/**
 * Gives the calls that `reins mcp` holds a link. It leads to the server of this home or, when none runs, to one on
 * loopback that starts with the first held call.
 */
export class ApprovalPage {
  readonly #reins: Reins;
  readonly #options: Options;
  #own: Promise<RunningServer> | undefined;
  #closed = false;
  #folder: Promise<string> | undefined;

  constructor(reins: Reins, options: Options) {
    this.#reins = reins;
    this.#options = options;
  }

  /** The link is not stored with the call, which may outlive this process and its port. */
  async linked(call: Call): Promise<Call> {
    if (call.status !== 'pending') return call;
    try {
      const url = (await runningServer(this.#reins.store, this.#options.env)) ?? (await this.#start())?.url;
      if (!url) return call;
      const link = `${url}/approvals/${call.id}`;
      return call.text.includes(link) ? call : { ...call, text: `${call.text}\nOr they can decide at ${link}` };
    } catch (error) {
      // The call is held all the same, and its text names the command.
      toProblem(error);
      return call;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#own?.catch(() => undefined))?.close();
    if (this.#folder) await rm(await this.#folder, { recursive: true, force: true });
  }

  #start(): Promise<RunningServer> | undefined {
    if (this.#closed) return undefined;
    this.#own ??= import('../server/mcp-loopback.ts').then(({ startLoopbackServer }) =>
      startLoopbackServer(this.#reins, this.#options.userId, (link) => this.#openPrivately(link)),
    );
    return this.#own;
  }

  /** Other users of this machine can read a command line, so the link travels in a file that they cannot. */
  async #openPrivately(link: string): Promise<void> {
    this.#folder ??= mkdtemp(join(this.#options.home, 'sign-in-'));
    const file = join(await this.#folder, 'reins.html');
    await writeFile(file, `<meta http-equiv="refresh" content="0; url=${link}">`, { mode: 0o600 });
    await this.#options.open(pathToFileURL(file).href);
  }
}
