import type { Reins } from '../app/reins.ts';
import type { HttpEndpoint } from '../mcp/http.ts';
import type { Authorizer } from './oauth/authorizer.ts';
import { Rates } from './rates.ts';
import type { Site } from './site.ts';

const REGISTRATIONS_PER_MINUTE = 60;

/** The heavy parts of remote MCP. Each is loaded when the first request needs it. */
export class McpServices {
  /** Anyone may register a client, so that has a limit of its own. */
  readonly registrations: Rates;
  readonly #reins: Reins;
  readonly #site: Site;
  #endpoint: Promise<HttpEndpoint> | undefined;
  #authorizer: Promise<Authorizer> | undefined;

  constructor(reins: Reins, site: Site) {
    this.#reins = reins;
    this.#site = site;
    this.registrations = new Rates(REGISTRATIONS_PER_MINUTE, reins.store.clock);
  }

  endpoint(): Promise<HttpEndpoint> {
    this.#endpoint ??= import('../mcp/http.ts').then(({ HttpEndpoint }) => new HttpEndpoint(this.#reins));
    return this.#endpoint;
  }

  authorizer(): Promise<Authorizer> {
    this.#authorizer ??= import('./oauth/authorizer.ts')
      .then(({ Authorizer }) => Authorizer.open(this.#reins, this.#site))
      .catch((error) => {
        this.#authorizer = undefined;
        throw error;
      });
    return this.#authorizer;
  }

  async close(): Promise<void> {
    await (await this.#endpoint)?.close();
  }
}
