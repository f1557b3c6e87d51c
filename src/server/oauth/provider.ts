import { generateKeyPairSync } from 'node:crypto';
import Provider, { type Account, type Configuration, errors, interactionPolicy } from 'oidc-provider';
import type { Reins } from '../../app/reins.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import { ReinsError, toProblem } from '../../core/errors.ts';
import { OrgError } from '../../salesforce/org.ts';
import { isLiveKey, KEY_DAYS } from '../auth/keys.ts';
import type { Site } from '../site.ts';
import { Records } from './records.ts';
import { agentOfResource, SCOPE } from './resource.ts';

/** The part of the library's discovery document that is true of a server without OpenID Connect. */
const DISCOVERED =
  /^(issuer|.*_endpoint|authorization_response_iss.*|(code_challenge|grant|response_types|token_endpoint_auth_methods)_.*)$/;

const LIFETIMES = {
  Interaction: 15 * MINUTE,
  Session: MINUTE,
  AuthorizationCode: MINUTE,
  AccessToken: HOUR,
  RefreshToken: 30 * DAY,
  Grant: KEY_DAYS.usual * DAY,
};

/** OAuth 2.1 for public clients: the code flow with PKCE, opaque tokens, and refresh tokens that work once. */
export function createProvider(reins: Reins, site: Site, cookieKey: string): Provider {
  const provider = new Provider(site.url, {
    adapter: (kind) => new Records(reins.store, kind),
    routes: {
      authorization: '/oauth/authorize',
      token: '/oauth/token',
      registration: '/oauth/register',
      revocation: '/oauth/revoke',
    },
    features: featuresOf(site),
    responseTypes: ['code'],
    clientAuthMethods: ['none'],
    clientDefaults: {
      // Only a native client may come back on another loopback port, or by a scheme of its own.
      application_type: 'native',
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      id_token_signed_response_alg: 'EdDSA',
    },
    clientBasedCORS: () => true,
    interactions: {
      policy: [new interactionPolicy.Prompt({ name: 'consent', requestable: true }, askEveryTime())],
      url: (_, { uid }) => `/oauth/consent/${uid}`,
    },
    findAccount: (_, userId, token) => accountOf(reins, userId, token?.grantId),
    issueRefreshToken: () => true,
    expiresWithSession: () => false,
    ttl: Object.fromEntries(Object.entries(LIFETIMES).map(([kind, ms]) => [kind, ms / SECOND])),
    cookies: { keys: [cookieKey], long: { sameSite: 'lax' } },
    // The library wants a key for ID tokens. None is ever issued.
    jwks: { keys: [generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' })] },
    renderError(context, { error, error_description: why = error }) {
      context.type = 'text';
      context.body = `This sign-in cannot go on: ${why}.\nRemove the server from your MCP client, and add it again.`;
    },
  });
  provider.proxy = true;
  provider.on('server_error', (_, error) => toProblem(error));
  provider.use(async (context, next) => {
    await next();
    if (context.oidc?.route !== 'discovery') return;
    const kept = Object.entries(context.body).filter(([name]) => DISCOVERED.test(name));
    context.body = { ...Object.fromEntries(kept), scopes_supported: [SCOPE], response_modes_supported: ['query'] };
  });
  allowPlainSchemes(provider);
  return provider;
}

function featuresOf(site: Site): Configuration['features'] {
  const off = { enabled: false };
  const registration = { enabled: true, issueRegistrationAccessToken: false };
  return {
    devInteractions: off,
    userinfo: off,
    rpInitiatedLogout: off,
    pushedAuthorizationRequests: off,
    registration,
    revocation: { enabled: true },
    resourceIndicators: {
      // Clients of revision 2025-03-26 name no resource. The person then chooses the agent.
      defaultResource: () => site.url,
      getResourceServerInfo(_, resource) {
        if (resource !== site.url && !agentOfResource(site, resource)) throw new errors.InvalidTarget();
        return { scope: SCOPE, accessTokenFormat: 'opaque' };
      },
    },
  };
}

function askEveryTime(): interactionPolicy.Check {
  return new interactionPolicy.Check('always', 'the user must agree', ({ oidc }) => !oidc.result?.consent);
}

/** A refresh fails once the key is revoked or the user has lost Salesforce, so that the client starts a new sign-in. */
async function accountOf({ store, gate }: Reins, userId: string, keyId?: string): Promise<Account | undefined> {
  if (keyId !== undefined && !(await isLiveKey(store, keyId))) return undefined;
  try {
    await gate.reader(userId);
  } catch (error) {
    const refused = error instanceof OrgError && error.status === 401;
    if (refused || (error instanceof ReinsError && error.problem.code === 'not_signed_in')) return undefined;
    throw error;
  }
  return { accountId: userId, claims: () => ({ sub: userId }) };
}

/** The library wants a dot in an application's scheme, and `cursor:` has none. This is its way to waive a rule. */
function allowPlainSchemes(provider: Provider): void {
  const { prototype } = Reflect.get(provider.Client, 'Schema');
  const { invalidate } = prototype;
  prototype.invalidate = function waived(message: string, code?: string): void {
    if (!message.includes('reverse domain name')) invalidate.call(this, message, code);
  };
}
