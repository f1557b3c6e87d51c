import { ReinsError } from '../../core/errors.ts';
import type { OrgReader, OrgUser } from '../../salesforce/org.ts';
import type { Http } from '../http.ts';
import { challengeOf } from '../oauth/resource.ts';
import type { Services } from '../services.ts';
import { foreignOrigin } from '../site.ts';
import type { Credential } from './credentials.ts';
import { identify, identifyDespiteOutage } from './identity.ts';
import { type ApiKey, KEY_PREFIX, type Scope } from './keys.ts';

/** Who may use a route. Whose content they then see is for the gate to say. */
export type Access =
  | 'anyone'
  | {
      /** A key needs one of these scopes, so an empty list admits browsers alone. */
      keys: readonly Scope[];
      /** The user must also be an admin. */
      admin?: true;
      /** While Salesforce is away, it admits whoever was last known to be an admin. Only for stopping. */
      despiteOutage?: true;
      /** An agent's MCP endpoint, which takes the OAuth tokens issued for it, and no cookie. */
      oauth?: true;
    };

export interface Caller {
  /** As the org described them within the last minutes. */
  user: OrgUser;
  org: OrgReader;
  /** Absent for a person in a browser. */
  key?: ApiKey | undefined;
}

/** Finds who is asking, counts the request against their rate, and throws unless `access` lets them in. */
export async function admit(services: Services, c: Http, access: Exclude<Access, 'anyone'>): Promise<Caller> {
  const credential = await (access.oauth ? mcpCredentialOf : credentialOf)(services, c);
  services.rates.count(credential?.userId ?? services.site.clientOf(c));
  if (!credential) {
    const next = 'Sign in at /auth/login, or send a key from "reins keys create" as "Authorization: Bearer KEY".';
    throw new ReinsError('policy', 'unauthenticated', 'The request has no valid session or key.', next);
  }
  const { userId, key } = credential;
  if (key && !access.keys.some((scope) => key.scopes.includes(scope))) throw lacksScope(access.keys);
  // Also for routes that need no org, so that someone who has lost access to Salesforce loses it here.
  const { user, org } = await (access.despiteOutage ? identifyDespiteOutage : identify)(services, userId);
  if (access.admin && !user.admin) {
    const message = `This is for admins, and ${user.username} does not have Customize Application.`;
    throw new ReinsError('policy', 'admin_only', message, 'Ask an admin.');
  }
  return { user, org, key };
}

/** The session or key that a request carries, if it is valid. With an `Authorization` header, cookies do not count. */
export async function credentialOf(services: Services, c: Http): Promise<Credential | undefined> {
  const { headers, method } = c.env.incoming;
  if (headers.authorization !== undefined) {
    const secret = bearerOf(c);
    return secret ? services.credentials.ofKey(secret) : undefined;
  }
  const secret = services.sessionCookie.read(c);
  if (!secret) return undefined;
  if (method !== 'GET' && method !== 'HEAD') requireOwnPage(c);
  return services.credentials.ofSession(secret);
}

async function mcpCredentialOf({ credentials, site }: Services, c: Http): Promise<Credential | undefined> {
  const agent = c.req.param('agent') ?? '';
  c.set('challenge', () => challengeOf(site, c, agent));
  const secret = bearerOf(c);
  if (!secret) return undefined;
  if (secret.startsWith(KEY_PREFIX)) return credentials.ofKey(secret);
  const credential = await credentials.ofAccessToken(secret);
  return credential?.key?.agent === agent ? credential : undefined;
}

function bearerOf({ env }: Http): string | undefined {
  return /^bearer +(\S+)$/i.exec(env.incoming.headers.authorization ?? '')?.[1];
}

/** Browsers name the page behind every request that can change something, and a foreign one was refused already. */
export function requireOwnPage(c: Http): void {
  if (c.env.incoming.headers.origin === undefined) throw foreignOrigin();
}

/** The agent that a request is about, which for a bound key can only be its own. */
export function agentFor<Name extends string | undefined>({ key }: Caller, asked: Name): Name | string {
  if (key?.agent === undefined) return asked;
  if (asked === undefined || asked === key.agent) return key.agent;
  const message = `This key is bound to the agent ${key.agent}.`;
  throw new ReinsError('policy', 'wrong_agent', message, 'Use that agent, or another key.');
}

/** Only the scope `audit` carries a user's View All Data: an agent's key must not read what other people did. */
export function readsOthers({ user, key }: Caller): boolean {
  return user.viewAllData && (!key || key.scopes.includes('audit'));
}

export function mayRead(caller: Caller, content: { userId: string; agent?: string }): boolean {
  const bound = caller.key?.agent;
  if (bound !== undefined && content.agent !== undefined && content.agent !== bound) return false;
  return content.userId === caller.user.id || readsOthers(caller);
}

/** Throws when a list asks for everyone's content with a key that may not see it. */
export function checkEveryone({ key }: Caller, everyone: boolean | undefined): void {
  if (everyone && key && !key.scopes.includes('audit')) throw lacksScope(['audit']);
}

function lacksScope(scopes: readonly Scope[]): ReinsError {
  const message = scopes.length > 0 ? `This takes a key with the scope ${scopes.join(' or ')}.` : 'No key may do this.';
  return new ReinsError('policy', 'insufficient_scope', message, 'A person can do it in the console.');
}
