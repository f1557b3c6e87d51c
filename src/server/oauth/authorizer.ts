import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { errors, type default as Provider } from 'oidc-provider';
import type { Reins } from '../../app/reins.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { createKey } from '../auth/keys.ts';
import { newSecret } from '../auth/secret.ts';
import type { Http } from '../http.ts';
import type { Site } from '../site.ts';
import { createProvider } from './provider.ts';
import { keepClient } from './records.ts';
import { agentOfResource, SCOPE } from './resource.ts';

const COOKIE_KEY = 'oauth/cookies';

/** A client's request, waiting for the person's answer. */
export interface Asked {
  clientId: string;
  clientName: string;
  redirectUri: string;
  resource: string;
  /** Absent when the client did not say. */
  agent: string | undefined;
}

export interface Rewrite {
  url?: string;
  json?: object;
}

/** Reins as an OAuth authorization server. Each consent becomes one of the user's keys, and ends with that key. */
export class Authorizer {
  readonly #reins: Reins;
  readonly #site: Site;
  readonly #provider: Provider;
  readonly #handle: ReturnType<Provider['callback']>;

  private constructor(reins: Reins, site: Site, cookieKey: string) {
    this.#reins = reins;
    this.#site = site;
    this.#provider = createProvider(reins, site, cookieKey);
    this.#handle = this.#provider.callback();
  }

  static async open(reins: Reins, site: Site): Promise<Authorizer> {
    const { store, secrets } = reins;
    // All nodes sign with one key, so that a sign-in may begin on one and end on another.
    const cookieKey = await store.commit(async (tx) => {
      const key = (await secrets.get(COOKIE_KEY, tx.db)) ?? newSecret('');
      await secrets.put(COOKIE_KEY, key, tx);
      return key;
    });
    return new Authorizer(reins, site, cookieKey);
  }

  /** Lets the library answer, as if the request had come to `url` with `json` as its body. */
  async forward({ env }: Http, { url, json }: Rewrite): Promise<void> {
    const request = json ? withBody(env.incoming, JSON.stringify(json)) : env.incoming;
    const { protocol, host } = new URL(this.#site.url);
    // The library builds its addresses from these, so they are never the sender's to choose.
    Object.assign(request.headers, { 'x-forwarded-proto': protocol.slice(0, -1), 'x-forwarded-host': host });
    request.url = url ?? request.url;
    await this.#handle(request, env.outgoing);
  }

  /** What this browser was sent to agree to, unless that is over. */
  async asked({ env }: Http): Promise<Asked | undefined> {
    const interaction = await this.#provider.interactionDetails(env.incoming, env.outgoing).catch((error) => {
      if (!(error instanceof errors.SessionNotFound)) throw error;
    });
    if (!interaction || interaction.result) return undefined;
    const { client_id, redirect_uri, resource: given } = interaction.params;
    const client = await this.#provider.Client.find(String(client_id));
    const resource = String([given].flat()[0]);
    return (
      client && {
        clientId: client.clientId,
        clientName: client.clientName ?? '',
        redirectUri: String(redirect_uri),
        resource,
        agent: agentOfResource(this.#site, resource),
      }
    );
  }

  /** Gives the address to which the browser goes on. */
  async allow({ env }: Http, user: OrgUser, asked: Asked, agent: string): Promise<string> {
    const { clientId, clientName, resource } = asked;
    // Nobody learns this key's secret. It is reached through the tokens alone.
    const { id } = await createKey(this.#reins, user, { name: `${clientName} (OAuth)`, scopes: [SCOPE], agent });
    const grant = new this.#provider.Grant({ accountId: user.id, clientId });
    grant.jti = id;
    grant.addResourceScope(resource, SCOPE);
    await Promise.all([grant.save(), keepClient(this.#reins.store, clientId, id)]);
    const result = { login: { accountId: user.id, remember: false }, consent: { grantId: id } };
    return this.#provider.interactionResult(env.incoming, env.outgoing, result);
  }

  refuse({ env }: Http): Promise<string> {
    const result = { error: 'access_denied', error_description: 'The user did not allow it.' };
    return this.#provider.interactionResult(env.incoming, env.outgoing, result);
  }
}

function withBody({ method, url, headers, socket }: IncomingMessage, body: string): IncomingMessage {
  const bytes = Buffer.from(body);
  const own = { host: headers.host, 'content-type': 'application/json', 'content-length': String(bytes.length) };
  return Object.assign(Readable.from([bytes]), { method, url, socket, headers: own }) as IncomingMessage;
}
